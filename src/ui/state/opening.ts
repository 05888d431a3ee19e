import { proxy } from 'comlink';
import { create } from 'zustand';
import { offerInputs } from '../methods/task-state';
import { engine, refreshEngineState } from './engine';
import { attempt, dismissError } from './messages';
import { select } from './selection';

/** What is being opened, and how far that has come. */
export const useOpening = create<{ label?: string; progress?: number; cancellable?: boolean }>(
  () => ({}),
);

let openings = 0;

/** Shows progress while `load` adds datasets, then puts them to use unless more were opened since. */
export function openWith(
  label: string,
  load: () => Promise<string[]>,
  cancellable = true,
): Promise<void> {
  const own = ++openings;
  dismissError();
  useOpening.setState({ label, cancellable }, true);
  return attempt(async () => {
    try {
      const ids = await load();
      await refreshEngineState();
      if (ids.length === 0 || own !== openings) return;
      select(ids[0]);
      await offerInputs(ids);
    } finally {
      if (own === openings) useOpening.setState({}, true);
    }
  });
}

export const openSample = (id: string): Promise<void> =>
  openWith('Making the sample', () => engine.addSample(id), false);

/** Opens a tree of files, by path. */
export function openFiles(tree: Promise<Map<string, Blob>> | Map<string, Blob>): Promise<void> {
  const onProgress = proxy((progress: number) => useOpening.setState({ progress }));
  return openWith('Opening', async () => engine.open(await tree, onProgress));
}
