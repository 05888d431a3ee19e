import { InputError } from './errors';

/** The entry with this id. `what` names the kind of entry, for the message if there is none. */
export function findById<T extends { id: string }>(
  list: readonly T[],
  id: string,
  what: string,
): T {
  const found = list.find((entry) => entry.id === id);
  if (found) return found;
  const known = list.map((entry) => entry.id).join(', ');
  throw new InputError(`There is no ${what} "${id}"; choose from ${known}.`);
}
