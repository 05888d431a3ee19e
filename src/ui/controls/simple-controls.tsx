import { useId, type ReactNode } from 'react';
import { Field, type FieldText } from './field';
import { TextInput } from './text-input';

interface ControlProps<Value> extends FieldText {
  value: Value;
  onChange(value: Value): void;
}

/** `options` maps each value to its label. */
export function ChoiceControl<Value extends string>(
  props: ControlProps<Value> & { options: Record<Value, string> },
): ReactNode {
  const { value, options, onChange, ...text } = props;
  const id = useId();
  return (
    <Field id={id} {...text}>
      <select
        id={id}
        aria-describedby={`${id}-help`}
        value={value}
        onChange={(event) => onChange(event.target.value as Value)}
      >
        {Object.entries<string>(options).map(([option, label]) => (
          <option key={option} value={option}>
            {label}
          </option>
        ))}
      </select>
    </Field>
  );
}

export function ToggleControl({ value, onChange, ...text }: ControlProps<boolean>): ReactNode {
  const id = useId();
  return (
    <Field id={id} {...text}>
      <input
        id={id}
        type="checkbox"
        aria-describedby={`${id}-help`}
        checked={value}
        onChange={(event) => onChange(event.target.checked)}
      />
    </Field>
  );
}

export function TextControl(props: ControlProps<string> & { placeholder?: string }): ReactNode {
  const { value, onChange, placeholder, ...text } = props;
  const id = useId();
  return (
    <Field id={id} {...text}>
      <TextInput
        id={id}
        className="text"
        aria-describedby={`${id}-help`}
        {...{ value, placeholder }}
        onCommit={onChange}
      />
    </Field>
  );
}
