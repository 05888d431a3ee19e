import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { messageOf } from '../../core/errors';
import { engine, useEngine } from '../state/engine';
import { EngineStopped, showError } from '../state/messages';
import { onPageStateChange, savePageState } from './page-state';
import { checkSaved, enter } from './workspace';

/** Work is kept once it has been left alone for this long. */
const QUIET_MS = 600;
/** A page that is being reloaded takes a moment to let go of the lock. */
const LOCK_WAIT_MS = 1500;

export type KeepingState =
  'nothing' | 'pending' | 'kept' | 'full' | 'failed' | 'unreadable' | 'other tab';

export const useKeptWork = create<{ state: KeepingState; bytes: number }>(() => ({
  state: 'nothing',
  bytes: 0,
}));

export const useKeeping = create(
  persist<{ on: boolean }>(() => ({ on: true }), { name: 'tomolux-keeping', version: 1 }),
);

const DISK_FULL =
  'The disk is full, so your latest work is not kept in this browser. It is still open: free some space, or save the workspace.';

let timer: ReturnType<typeof setTimeout> | undefined;
let changes = 0;
/** Writes and erasures, one after another. */
let queue = Promise.resolve();

/** An unreadable copy is left for a later release, until the user erases it. */
const mayKeep = (): boolean =>
  useKeeping.getState().on && !['unreadable', 'other tab'].includes(useKeptWork.getState().state);

async function keep(): Promise<void> {
  if (!mayKeep() || useEngine.getState().job?.state === 'running') return;
  const seen = changes;
  const fail = (state: KeepingState, message: string): void => {
    if (useKeptWork.getState().state !== state) showError(message);
    useKeptWork.setState({ state });
  };
  try {
    const bytes = await engine.keepWork(savePageState());
    if (bytes === 'full') fail('full', DISK_FULL);
    else useKeptWork.setState({ bytes, state: seen === changes ? 'kept' : 'pending' });
  } catch (error) {
    // Data that changed while it was read is written at the next turn.
    if (seen === changes && !(error instanceof EngineStopped))
      fail('failed', `Your work could not be kept in this browser: ${messageOf(error)}`);
  }
}

function changed(): void {
  if (!mayKeep()) return;
  // A first visit that was only watched is not work.
  const opened = useEngine.getState().datasets.some(({ origin }) => !origin || 'path' in origin);
  if (!opened && !navigator.userActivation.hasBeenActive) return;
  changes++;
  if (['nothing', 'kept'].includes(useKeptWork.getState().state))
    useKeptWork.setState({ state: 'pending' });
  clearTimeout(timer);
  timer = setTimeout(() => (queue = queue.then(keep)), QUIET_MS);
}

/** Erases the kept copy, and stops keeping one, or it would be back in a moment. */
export async function eraseKeptWork(): Promise<void> {
  useKeeping.setState({ on: false });
  await queue;
  await engine.eraseKeptWork();
  useKeptWork.setState({ state: 'nothing', bytes: 0 });
}

/** Holds the lock for the life of this page. False if another tab is keeping its work. */
function lockStore(): Promise<boolean> {
  const signal = AbortSignal.timeout(LOCK_WAIT_MS);
  return new Promise((resolve) => {
    navigator.locks
      .request('tomolux-kept-work', { signal }, () => new Promise(() => resolve(true)))
      .catch(() => resolve(false));
  });
}

/** Brings back the work that this browser kept, and keeps it from now on. */
export async function resumeKeptWork(): Promise<void> {
  if (!(await lockStore())) return useKeptWork.setState({ state: 'other tab' });
  try {
    const kept = await engine.readKeptWork();
    if (kept) {
      await enter(await checkSaved('The work kept in this browser', kept.page));
      useKeptWork.setState({ state: 'kept', bytes: kept.bytes });
    }
  } catch (error) {
    useKeptWork.setState({ state: 'unreadable' });
    showError(error);
  }
  onPageStateChange(changed);
  useEngine.subscribe(changed);
  useKeeping.subscribe(changed);
}
