import { proxy, type Remote } from 'comlink';
import { create } from 'zustand';
import type { Catalogue } from '../../engine/api/jobs';
import type { DatasetInfo } from '../../engine/datasets';
import type { EngineState } from '../../engine/engine';
import type { EngineApi } from '../../engine/engine.worker';
import type { AdapterSummary } from '../../gpu/device';
import type { Connection } from './connection';
import { EngineStopped } from './messages';

let current: Remote<EngineApi> | undefined;
/** Calls that were made while there was no engine. */
const waiting: (() => void)[] = [];
/** For each call under way, how to end it. */
const unanswered = new Set<(error: Error) => void>();
const starters: (() => unknown)[] = [];

function call(name: keyof EngineApi, args: unknown[]): Promise<unknown> {
  return new Promise((resolve, reject) => {
    function send(): void {
      unanswered.add(reject);
      (current?.[name] as (...args: unknown[]) => Promise<unknown>)(...args)
        .then(resolve, reject)
        .finally(() => unanswered.delete(reject));
    }
    if (current) send();
    else waiting.push(send);
  });
}

/** The engine worker, across its restarts. Every call returns a promise. */
export const engine = new Proxy({} as Remote<EngineApi>, {
  get:
    (_, name: keyof EngineApi) =>
    (...args: unknown[]) =>
      call(name, args),
});

/** A read-only copy of the engine's state. `starts` rises each time that the engine starts. */
export const useEngine = create<
  EngineState & Catalogue & { adapter?: AdapterSummary; starts: number }
>(() => ({
  datasets: [],
  allocatedBytes: 0,
  methods: [],
  samples: [],
  starts: 0,
}));

/** Calls `tell` whenever an engine starts, for what each new one must be told. */
export function onEngineStart(tell: () => unknown): void {
  starters.push(tell);
}

export function datasetInfo(id: string | undefined): DatasetInfo | undefined {
  return useEngine.getState().datasets.find((dataset) => dataset.id === id);
}

export function useDataset(id: string | undefined): DatasetInfo | undefined {
  return useEngine(({ datasets }) => datasets.find((dataset) => dataset.id === id));
}

/** Brings the copy up to date at once, for code that goes on to use what it just made. */
export async function refreshEngineState(): Promise<void> {
  useEngine.setState(await engine.state());
}

/** Sends all calls to this engine from now on. */
export async function attach({ remote, adapter }: Connection): Promise<void> {
  await remote.subscribe(
    proxy((state: EngineState) => void (current === remote && useEngine.setState(state))),
  );
  const [catalogue, state] = await Promise.all([remote.catalogue(), remote.state()]);
  current = remote;
  for (const tell of starters) tell();
  for (const send of waiting.splice(0)) send();
  useEngine.setState(({ starts }) => ({ ...catalogue, ...state, adapter, starts: starts + 1 }));
}

/** Ends the calls under way, and holds back new ones until the next `attach`. */
export function detach(): void {
  current = undefined;
  for (const reject of unanswered) reject(new EngineStopped('The engine stopped.'));
  unanswered.clear();
  useEngine.setState({ job: undefined });
}
