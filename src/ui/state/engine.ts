import { proxy, wrap } from 'comlink';
import { create } from 'zustand';
import type { Catalogue } from '../../engine/api/jobs';
import type { DatasetInfo } from '../../engine/datasets';
import type { EngineState } from '../../engine/engine';
import type { EngineApi, Greeting } from '../../engine/engine.worker';
import type { AdapterSummary } from '../../gpu/device';

const worker = new Worker(new URL('../../engine/engine.worker.ts', import.meta.url), {
  type: 'module',
});

const greeting = new Promise<Greeting>((resolve) => {
  worker.addEventListener('message', ({ data }) => resolve(data), { once: true });
  worker.addEventListener('error', () => resolve({ failure: 'The engine could not be loaded.' }));
});

/** The engine worker. Every call returns a promise. */
export const engine = wrap<EngineApi>(worker);

/** A read-only copy of the engine's state. */
export const useEngine = create<EngineState & Catalogue & { adapter?: AdapterSummary }>(() => ({
  datasets: [],
  allocatedBytes: 0,
  methods: [],
  samples: [],
}));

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

/** Waits for the engine to start. Returns the reason if it cannot. */
export async function connect(): Promise<string | undefined> {
  const answer = await greeting;
  if ('failure' in answer) return answer.failure;
  useEngine.setState({ ...answer, ...(await engine.catalogue()) });
  await engine.subscribe(proxy((state: EngineState) => useEngine.setState(state)));
  return undefined;
}
