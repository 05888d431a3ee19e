import { create } from 'zustand';
import type { Statistics } from '../../render/statistics';
import { engine, useEngine } from '../state/engine';
import { latestOnly } from './latest';
import { isLabels, updateLayer, useScene } from './view-state';

/** The statistics of the images on show, by dataset. A time series has those of its first frame. */
export const useStatistics = create<Record<string, Statistics | undefined>>(() => ({}));

const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** The stamp of each dataset when it was measured. */
const measured = new Map<string, string | undefined>();

async function measure(dataset: string): Promise<void> {
  const stamp = await engine.stampOf({ dataset });
  if (measured.get(dataset) === stamp) return;
  measured.set(dataset, stamp);
  useStatistics.setState({ [dataset]: await engine.statistics({ dataset }) });
}

async function refresh(): Promise<void> {
  const images = useScene.getState().layers.filter((layer) => !isLabels(layer));
  for (const { dataset } of images) await measure(dataset);
  for (const { dataset, window: shown, autoWindow } of useScene.getState().layers) {
    const window = useStatistics.getState()[dataset]?.window;
    if (autoWindow && window && !same(window, shown)) updateLayer(dataset, { window, autoWindow });
  }
}

const enqueue = latestOnly();
useEngine.subscribe(() => enqueue(refresh));
useScene.subscribe(({ layers }, before) => {
  if (layers !== before.layers) enqueue(refresh);
});
