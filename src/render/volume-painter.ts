import type { WebGPURenderer } from 'three/webgpu';
import { worldToIndex, type Grid } from '../core/grid';
import { norm, product, vec3, type Vec3 } from '../core/vec';
import type { Gpu } from '../gpu/gpu';
import type { ShaderValue } from '../gpu/pack';
import { createBricks } from './bricks';
import { pixelToRay } from './camera';
import { colourMapPalette, labelPalette, transferPalette } from './palettes';
import { passVariants } from './pass';
import type { HalfSpace, Size, Sources, VolumePicture } from './picture';
import type { Film } from './textures';
import { visibleValues } from './transfer';

/** Casts the rays of at least `rows` rows of a film, from `firstRow`. It does not wait. */
export type Exposure = (three: WebGPURenderer, film: Film, firstRow: number, rows: number) => void;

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
  size: Size,
  { rate, maxSamples }: Quality,
): Record<string, ShaderValue> {
  const { camera, transfer, second } = picture;
  const diagonalMm = norm(sidesMm(grid));
  const voxelMm = Math.min(Math.cbrt(product(grid.spacingMm)), 1.5 * Math.min(...grid.spacingMm));
  // From inside, walls are near and rays are short.
  const closeness = camera.lampMm ? 3 : 1;
  const bounds = [...facesOf(grid), ...picture.cuts];
  return {
    eye: camera.eyeMm,
    pixelToRay: pixelToRay(camera, size),
    right: camera.right,
    up: camera.up,
    lampMm: camera.lampMm ?? 1e30,
    bounds,
    boundCount: bounds.length,
    stepMm:
      Math.max(Math.min(voxelMm, diagonalMm / 160) / rate, diagonalMm / maxSamples) / closeness,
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
  sources: Sources,
): (picture: VolumePicture, quality: Quality) => Promise<Exposure> {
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
    return (three, film, firstRow, rows) => {
      const { image = picture.labels ?? picture.second, second = image, labels = image } = picture;
      const volumes = [image, second, labels].flatMap((source) => {
        const volume = source && sources.image(source);
        return volume ? [{ ...volume, ...bricksOf(volume.texture, sources.stamp(source)) }] : [];
      });
      if (volumes.length < 3) return;
      const [imageAt, secondAt, labelsAt] = volumes.map(({ grid, brickSize }) => ({
        toIndex: worldToIndex(grid),
        brickSize,
      }));
      const params = paramsOf(picture, volumes[0].grid, film.size, quality);
      gpu.device.stream.flush();
      const bindings = {
        film,
        ...palettes,
        params: { ...params, firstRow, imageAt, secondAt, labelsAt },
        image: volumes[0].texture,
        imageBricks: volumes[0].ranges,
        second: volumes[1].texture,
        secondBricks: volumes[1].ranges,
        labels: volumes[2].texture,
        labelBricks: volumes[2].ranges,
        labelColours:
          picture.labels && labelPalette(volumes[2].labels, picture.labels.hiddenLabels),
      };
      pass.dispatch(three, bindings, [film.size[0], rows]);
    };
  };
}
