import { create } from 'zustand';
import { attempt } from '../state/messages';

/** How many pieces of a lesson's work are waiting or under way. */
export const useTurns = create<number>(() => 0);

let newest = new AbortController();
let last = Promise.resolve();

/**
 * Does `work` after all that was asked for before, which is told to stop. Work that is under way
 * gets `graceMs` to finish first: else a moving slider would never get a picture.
 */
export function inTurn(work: (signal: AbortSignal) => Promise<void>, graceMs = 0): Promise<void> {
  const former = newest;
  const own = (newest = new AbortController());
  setTimeout(() => former.abort(), graceMs);
  useTurns.setState((turns) => turns + 1, true);
  return (last = last.then(async () => {
    if (own !== newest) own.abort();
    await attempt(() => work(own.signal));
    useTurns.setState((turns) => turns - 1, true);
  }));
}
