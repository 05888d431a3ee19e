import type { Panel, Step } from '../../lessons/lesson';
import { resolve, type Made } from '../../lessons/script';
import type { Layer, Scene } from '../../render/scene';
import { viewOfFlat } from '../../render/slice-plane';
import { datasetInfo } from '../state/engine';
import { useSelection } from '../state/selection';
import { labelLook, PLAIN_LAYER, setScene, useScene, viewpointOf } from '../viewer/view-state';

/** The images of a panel that have been made so far. */
export function layersOf({ show, over, window, colourMap = 'grey' }: Panel, made: Made): Layer[] {
  const [base, second] = [show, over].map((ref) => datasetInfo(ref && resolve(made, ref)));
  if (!base) return [];
  const look = { ...PLAIN_LAYER, window, autoWindow: !window, colourMap };
  const layers = [{ ...look, dataset: base.id }];
  if (!second) return layers;
  const labels = second.image?.content === 'labels' && labelLook(true);
  return [...layers, { ...look, dataset: second.id, ...labels }];
}

/** Puts the step's first panel in the viewer, seen whole. */
export function showStep({ panels: [panel] }: Step, made: Made): void {
  const layers = layersOf(panel, made);
  const grid = datasetInfo(layers[0]?.dataset)?.image?.grid;
  const blend = layers[1] && panel.blend;
  const scene: Scene = {
    ...useScene.getInitialState(),
    ...(grid && viewpointOf(grid)),
    layout: grid ? viewOfFlat(grid) : 'axial',
    layers,
    ...(blend && { blend, linkWindows: true }),
  };
  setScene(scene);
  useSelection.setState({ dataset: layers.at(-1)?.dataset });
}
