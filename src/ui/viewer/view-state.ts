import { create } from 'zustand';
import { boundsOf, centreOf } from '../../core/grid';
import { clamp, vec3, type Vec3 } from '../../core/vec';
import type { Scene, ValueWindow } from '../../render/scene';
import { datasetInfo, engine, useEngine } from '../state/engine';
import { attempt } from '../state/messages';

export const useScene = create<Scene>(() => ({
  crosshairMm: [0, 0, 0],
  orbit: { azimuthDeg: 30, elevationDeg: 15 },
}));

useScene.subscribe((scene) => void engine.setScene(scene));

/** Whether the window follows the image's values as they change. */
export const useAutoWindow = create<{ on: boolean }>(() => ({ on: true }));

let measuring = false;
let stale = false;

async function refreshWindow(): Promise<void> {
  stale = true;
  if (measuring) return;
  measuring = true;
  while (stale) {
    stale = false;
    const dataset = useScene.getState().layer?.dataset;
    if (!dataset || !useAutoWindow.getState().on) break;
    await attempt(async () => {
      const window = await engine.autoWindow(dataset);
      const current = useScene.getState().layer?.dataset === dataset && useAutoWindow.getState().on;
      if (window && current) useScene.setState({ layer: { dataset, window } });
    });
  }
  measuring = false;
}

useEngine.subscribe(() => void refreshWindow());
useAutoWindow.subscribe(() => void refreshWindow());

export function setWindow(window: ValueWindow): void {
  useAutoWindow.setState({ on: false });
  useScene.setState(({ layer }) => ({ layer: layer && { ...layer, window } }));
}

export function moveCrosshair(pointMm: Vec3): void {
  const grid = datasetInfo(useScene.getState().layer?.dataset)?.image?.grid;
  if (!grid) return;
  const { minMm, maxMm } = boundsOf(grid);
  useScene.setState({ crosshairMm: vec3((i) => clamp(pointMm[i], minMm[i], maxMm[i])) });
}

export function showImage(dataset: string): void {
  const grid = datasetInfo(dataset)?.image?.grid;
  if (!grid || useScene.getState().layer?.dataset === dataset) return;
  useScene.setState({ layer: { dataset, window: [0, 1] }, crosshairMm: centreOf(grid) });
  useAutoWindow.setState({ on: true });
}
