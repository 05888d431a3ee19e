import { fromColumns } from '../core/affine';
import { worldToIndex, type Grid } from '../core/grid';
import { norm, product, scale, vec3, type Vec3 } from '../core/vec';
import type { Gpu } from '../gpu/gpu';
import type { ShaderValue } from '../gpu/pack';
import { createBricks } from './bricks';
import { colourMapPalette, labelPalette, transferPalette } from './palettes';
import { passVariants } from './pass';
import type { HalfSpace, Size, VolumePicture } from './picture';
import type { Painting } from './slice-painter';
import { visibleValues } from './transfer';

export interface Quality {
  /** Samples for each voxel along a ray. */
  rate: number;
  /** The most samples along the diagonal of the volume. */
  maxSamples: number;
}

/** Opacity is given for this share of the volume's diagonal, so it holds at any scale. */
const OPACITY_LENGTH = 1 / 400;

const sidesMm = (grid: Grid): Vec3 => vec3((axis) => grid.size[axis] * grid.spacingMm[axis]);

/** The six faces of the voxels' outer box. */
function facesOf(grid: Grid): HalfSpace[] {
  const toIndex = worldToIndex(grid);
  return grid.size.flatMap((count, axis): HalfSpace[] => {
    const [x, y, z, offset] = toIndex.slice(4 * axis, 4 * axis + 4);
    return [
      [x, y, z, offset + 0.5],
      [-x, -y, -z, count - 0.5 - offset],
    ];
  });
}

function paramsOf(
  picture: VolumePicture,
  grid: Grid,
  [width, height]: Size,
  { rate, maxSamples }: Quality,
): Record<string, ShaderValue> {
  const { camera, transfer, second } = picture;
  const reach = camera.spread / Math.min(width, height);
  const diagonalMm = norm(sidesMm(grid));
  const voxelMm = Math.min(Math.cbrt(product(grid.spacingMm)), 1.5 * Math.min(...grid.spacingMm));
  const bounds = [...facesOf(grid), ...picture.cuts];
  return {
    eye: camera.eyeMm,
    viewToRay: fromColumns(
      scale(camera.right, reach * width),
      scale(camera.up, reach * height),
      [0, 0, 0],
      camera.forward,
    ),
    right: camera.right,
    up: camera.up,
    lampMm: camera.lampMm ?? 1e30,
    halfSize: [width / 2, height / 2],
    bounds,
    boundCount: bounds.length,
    stepMm: Math.max(Math.min(voxelMm, diagonalMm / 160) / rate, diagonalMm / maxSamples),
    opacityMm: diagonalMm * OPACITY_LENGTH,
    diagonalMm,
    transferSpan: [transfer[0].value, transfer[transfer.length - 1].value],
    visible: visibleValues(transfer),
    surfaceLevel: picture.surfaceLevel,
    airAndWater: picture.airAndWater,
    exposure: picture.exposure,
    secondWindow: second?.window ?? [0, 1],
    secondOpacity: second?.opacity ?? 0,
    labelsThrough: picture.labelsThrough,
  };
}

/** Casts rays through an image, a second image and a label map, each on its own grid. */
export function volumePainter(
  gpu: Gpu,
): (picture: VolumePicture, quality: Quality) => Promise<Painting> {
  const variant = passVariants(gpu.device, 'render/volume');
  const bricks = createBricks(gpu);
  return async (picture, quality) => {
    const bricksOf = await bricks;
    const mode = picture.image && picture.mode;
    const pass = await variant({
      SHADED: mode === 'shaded',
      MAXIMUM: mode === 'maximum',
      SURFACE: mode === 'surface',
      RADIOGRAPH: mode === 'radiograph',
      SECOND: picture.second !== undefined,
      LABELS: picture.labels !== undefined,
    });
    const palettes = {
      transfer: transferPalette(picture.transfer),
      secondColours: colourMapPalette(picture.second?.colourMap ?? 'hot'),
    };
    return (three, sources, size) => {
      const { image = picture.labels ?? picture.second, second = image, labels = image } = picture;
      const volumes = [image, second, labels].flatMap((source) => {
        const volume = source && sources.image(source);
        return volume ? [{ ...volume, ...bricksOf(volume.texture, sources.stamp(source)) }] : [];
      });
      if (volumes.length < 3) return void three.clear();
      const [imageAt, secondAt, labelsAt] = volumes.map(({ grid, brickSize }) => ({
        toIndex: worldToIndex(grid),
        brickSize,
      }));
      const params = paramsOf(picture, volumes[0].grid, size, quality);
      gpu.device.stream.flush();
      pass.draw(three, {
        ...palettes,
        params: { ...params, imageAt, secondAt, labelsAt },
        image: volumes[0].texture,
        imageBricks: volumes[0].ranges,
        second: volumes[1].texture,
        secondBricks: volumes[1].ranges,
        labels: volumes[2].texture,
        labelBricks: volumes[2].ranges,
        labelColours:
          picture.labels && labelPalette(volumes[2].labels, picture.labels.hiddenLabels),
      });
    };
  };
}
