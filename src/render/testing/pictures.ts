import { applyToPoint } from '../../core/affine';
import { indexToWorld, voxelCount, type Grid } from '../../core/grid';
import type { Vec3 } from '../../core/vec';
import { makeVolume, type ImageHeader, type Volume } from '../../core/volume';
import { cameraOf, fitOrbit } from '../camera';
import type { PictureLayer, VolumePicture } from '../picture';

/** An image whose voxels are `valueAt` their centres. */
export function imageOf(
  grid: Grid,
  valueAt: (pointMm: Vec3) => number,
  header: Partial<ImageHeader> = {},
): Volume {
  const toWorld = indexToWorld(grid);
  const [width, height] = grid.size;
  const data = Float32Array.from({ length: voxelCount(grid) }, (_, at) => {
    const row = Math.floor(at / width);
    return valueAt(applyToPoint(toWorld, [at % width, row % height, Math.floor(row / height)]));
  });
  return makeVolume(grid, data, header);
}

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
