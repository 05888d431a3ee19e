import { create } from 'zustand';
import type { Source } from '../../render/picture';
import type { Statistics } from '../../render/statistics';
import { datasetInfo, engine, useEngine } from '../state/engine';
import { latestOnly } from './latest';
import { isLabels, updateLayer, useScene } from './view-state';

/**
 * The statistics of what is on show, by dataset. They are those of a series' first frame and of a
 * scan's middle sinogram, so that the window holds still in a cine.
 */
export const useStatistics = create<Record<string, Statistics | undefined>>(() => ({}));

const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** The stamp of each dataset when it was measured. */
const measured = new Map<string, string | undefined>();

async function measure(source: Source): Promise<void> {
  const { dataset } = source;
  const stamp = await engine.stampOf(source);
  if (measured.get(dataset) === stamp) return;
  measured.set(dataset, stamp);
  useStatistics.setState({ [dataset]: await engine.statistics(source) });
}

async function refresh(): Promise<void> {
  const { layers, scan } = useScene.getState();
  const rows = datasetInfo(scan?.dataset)?.geometry?.rows;
  if (scan && rows) await measure({ dataset: scan.dataset, part: 'sinogram', frame: rows >> 1 });
  for (const { dataset } of layers.filter((layer) => !isLabels(layer))) await measure({ dataset });
  for (const { dataset, window: shown, autoWindow } of useScene.getState().layers) {
    const window = useStatistics.getState()[dataset]?.window;
    if (autoWindow && window && !same(window, shown)) updateLayer(dataset, { window, autoWindow });
  }
}

const enqueue = latestOnly();
useEngine.subscribe(() => enqueue(refresh));
useScene.subscribe(({ layers, scan }, before) => {
  if (layers !== before.layers || scan?.dataset !== before.scan?.dataset) enqueue(refresh);
});
