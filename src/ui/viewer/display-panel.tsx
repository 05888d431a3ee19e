import type { ReactNode } from 'react';
import { NumberControl } from '../controls/number-control';
import { setWindow, useScene } from './view-state';

export function DisplayPanel(): ReactNode {
  const layer = useScene((scene) => scene.layers.at(0));
  if (!layer?.window) return null;
  const [low, high] = layer.window;
  return (
    <section aria-label="Display">
      <h2>Display</h2>
      <NumberControl
        label="Black"
        value={low}
        onChange={(value) => setWindow(layer.dataset, [value, high])}
      />
      <NumberControl
        label="White"
        value={high}
        onChange={(value) => setWindow(layer.dataset, [low, value])}
      />
    </section>
  );
}
