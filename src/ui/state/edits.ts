import { attempt } from './messages';

let queue = Promise.resolve();

/** Runs what the user did in the order that they did it, and shows any failure. */
export function inTurn(action: () => Promise<unknown>): void {
  queue = queue.then(() => attempt(action));
}

/** What saves data waits for this first, or the file would lack the user's last edits. */
export const editsApplied = (): Promise<void> => queue;
