import { z } from 'zod';
import { measurementSchema } from '../../render/measurement';
import { sceneSchema } from '../../render/scene';
import { datasetInfo } from '../state/engine';
import { useMeasurements } from './measurements';
import { setScene, useScene } from './view-state';

export const savedViewSchema = z.object({
  scene: sceneSchema,
  measurements: z.array(measurementSchema),
});

export type SavedView = z.infer<typeof savedViewSchema>;

/** All of the viewer's state, as plain JSON. */
export function saveView(): SavedView {
  return { scene: useScene.getState(), measurements: useMeasurements.getState().items };
}

/** Layers whose datasets are not open are left out. */
export function restoreView({ scene, measurements }: SavedView): void {
  const layers = scene.layers.filter(({ dataset }) => datasetInfo(dataset)?.image);
  const scan = datasetInfo(scene.scan?.dataset)?.geometry && scene.scan;
  setScene({ ...scene, layers, scan, blend: layers.length > 1 ? scene.blend : 'fusion' });
  useMeasurements.setState({ items: measurements });
}
