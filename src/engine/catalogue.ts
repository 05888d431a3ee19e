import { InputError } from '../core/errors';
import { ctMethods } from '../ct/methods';
import type { Method } from '../method/method';
import { describeParams, type Param } from '../method/params';
import { ctSamples } from '../phantoms/ct-samples';
import type { Sample } from '../phantoms/sample';

/** The first method of each task is its default. */
export const METHODS: readonly Method[] = [...ctMethods];

export const SAMPLES: readonly Sample[] = [...ctSamples];

/** A method as plain data, for the page. */
export type MethodInfo = Omit<Method, 'params' | 'run'> & { params: Param[] };

export function describeMethod(method: Method): MethodInfo {
  const entries = Object.entries(method).filter(([, value]) => typeof value !== 'function');
  return { ...Object.fromEntries(entries), params: describeParams(method.params) } as MethodInfo;
}

export function findById<T extends { id: string }>(
  list: readonly T[],
  id: string,
  what: string,
): T {
  const found = list.find((entry) => entry.id === id);
  if (found) return found;
  throw new InputError(
    `There is no ${what} "${id}"; choose from ${list.map((e) => e.id).join(', ')}.`,
  );
}
