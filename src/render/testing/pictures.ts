import type { Grid } from '../../core/grid';
import { cameraOf, fitOrbit } from '../camera';
import type { PictureLayer, VolumePicture } from '../picture';

export const layerOf = (dataset: string, look: Partial<PictureLayer> = {}): PictureLayer => ({
  dataset,
  frame: 0,
  visible: true,
  opacity: 1,
  window: [0, 1],
  autoWindow: false,
  colourMap: 'grey',
  labelStyle: 'fill',
  hiddenLabels: [],
  ...look,
});

/** The dataset `image` from the front, white and opaque from a value of a half. */
export function volumePictureOf(grid: Grid, changes: Partial<VolumePicture> = {}): VolumePicture {
  const orbit = { ...fitOrbit(grid), azimuthDeg: 0, elevationDeg: 0 };
  return {
    kind: 'volume',
    image: { dataset: 'image' },
    camera: cameraOf({ orbit, crosshairMm: [0, 0, 0] }),
    cuts: [],
    mode: 'shaded',
    exposure: 1,
    labelsThrough: 0,
    transfer: [
      { value: 0.45, opacity: 0, colour: '#ffffff' },
      { value: 0.55, opacity: 1, colour: '#ffffff' },
    ],
    surfaceLevel: 0.5,
    airAndWater: [0, 1],
    ...changes,
  };
}
