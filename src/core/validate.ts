import { closest } from 'fastest-levenshtein';
import type { z } from 'zod';
import { InputError } from './errors';

function nearestKey(unknown: string, known: string[]): string {
  const lowered = known.map((key) => key.toLowerCase());
  return known[lowered.indexOf(closest(unknown.toLowerCase(), lowered))];
}

/**
 * Parses `value`, or throws an error that names each wrong key and, for an unknown one, the
 * nearest known key. `nameOf` spells a key as the user wrote it.
 */
export function validate<Schema extends z.ZodObject>(
  schema: Schema,
  value: unknown,
  nameOf: (key: string) => string = (key) => `"${key}"`,
): z.output<Schema> {
  const result = schema.safeParse(value, { reportInput: true });
  if (result.success) return result.data;

  const faults = result.error.issues.flatMap((issue) => {
    const [key, ...within] = issue.path;
    if (issue.code === 'unrecognized_keys' && key === undefined) {
      const known = Object.keys(schema.shape);
      return issue.keys.map(
        (unknown) =>
          `${nameOf(unknown)} is not known; did you mean ${nameOf(nearestKey(unknown, known))}?`,
      );
    }
    if (key === undefined) return issue.message;
    const name = nameOf(String(key)) + within.map((part) => `[${String(part)}]`).join('');
    if (issue.input === undefined) return `${name} is missing`;
    const reason = issue.message.replace(/^(Invalid input|Invalid option|Too \w+): /, '');
    return `${name} is ${JSON.stringify(issue.input).slice(0, 40)}: ${reason}`;
  });
  throw new InputError(faults.slice(0, 5).join('\n'));
}
