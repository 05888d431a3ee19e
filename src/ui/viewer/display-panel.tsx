import type { ReactNode } from 'react';
import { NumberControl } from '../controls/number-control';
import { ToggleControl } from '../controls/simple-controls';
import { useDataset } from '../state/engine';
import { setWindow, useAutoWindow, useScene } from './view-state';

export function DisplayPanel(): ReactNode {
  const layer = useScene((scene) => scene.layer);
  const image = useDataset(layer?.dataset)?.image;
  const { on } = useAutoWindow();
  if (!layer || !image) return null;
  const [low, high] = layer.window;
  return (
    <section aria-label="Display">
      <h2>Display</h2>
      <ToggleControl
        label="Automatic window"
        help="Follows the image’s values."
        value={on}
        onChange={(value) => useAutoWindow.setState({ on: value })}
      />
      <NumberControl
        label="Black"
        unit={image.unit}
        value={low}
        onChange={(value) => setWindow([value, high])}
      />
      <NumberControl
        label="White"
        unit={image.unit}
        value={high}
        onChange={(value) => setWindow([low, value])}
      />
    </section>
  );
}
