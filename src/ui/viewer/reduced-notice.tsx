import type { ReactNode } from 'react';
import { formatSize } from '../../core/format';
import { useEngine } from '../state/engine';
import { useScene } from './view-state';

/** Says which of the images on screen are drawn from a reduced copy. */
export function ReducedNotice(): ReactNode {
  const layers = useScene((scene) => scene.layers);
  const datasets = useEngine((state) => state.datasets);
  return datasets.map(
    ({ id, name, detail, shownSize }) =>
      shownSize &&
      layers.some(({ dataset }) => dataset === id) && (
        <p key={id} role="note">
          {name} is too large for the GPU: this is a reduced copy of {formatSize(shownSize)} voxels.
          Saving writes all {detail}.
        </p>
      ),
  );
}
