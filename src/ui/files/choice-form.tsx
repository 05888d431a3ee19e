import { useId, useState, type FormEvent, type ReactNode } from 'react';
import { Button } from 'react-aria-components';
import type { Question } from '../../io/question';

interface ChoiceFormProps {
  question: Question<'choice'>;
  onAnswer(chosen: number[]): void;
}

/** The picker for series, structures and levels. */
export function ChoiceForm({ question, onAnswer }: ChoiceFormProps): ReactNode {
  const { choices, several, help, title: label } = question;
  const all = [...choices.keys()];
  const [chosen, setChosen] = useState(all.filter((index) => choices[index].suggested));
  const group = useId();

  function toggle(index: number): void {
    setChosen(several ? all.filter((i) => chosen.includes(i) !== (i === index)) : [index]);
  }

  function submit(event: FormEvent): void {
    event.preventDefault();
    onAnswer(chosen);
  }

  return (
    <form onSubmit={submit}>
      <p className="help">{help}</p>
      <div className="choices" role={several ? 'group' : 'radiogroup'} aria-label={label}>
        {choices.map(({ title, details }, index) => (
          <label key={index}>
            <input
              type={several ? 'checkbox' : 'radio'}
              name={group}
              checked={chosen.includes(index)}
              onChange={() => toggle(index)}
            />
            <span>
              {title}
              <small>{details.join(' · ')}</small>
            </span>
          </label>
        ))}
      </div>
      <div className="buttons">
        <Button autoFocus type="submit" className="primary" isDisabled={chosen.length === 0}>
          Open
        </Button>
        {several && (
          <Button onPress={() => setChosen(chosen.length < all.length ? all : [])}>
            {chosen.length < all.length ? 'Select all' : 'Select none'}
          </Button>
        )}
      </div>
    </form>
  );
}
