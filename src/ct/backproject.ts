import { compose, type Affine } from '../core/affine';
import { indexToWorld, type Grid } from '../core/grid';
import type { ScanGeometry } from '../core/scan';
import type { Gpu } from '../gpu/gpu';
import type { DeviceTexture } from '../gpu/resources';
import { projectionMatrix } from './geometry';
import type { ViewBatch } from './line-integrals';

export const TUNING = { DEPTH: 8, GROUP_X: 2, GROUP_Y: 16, GROUP_Z: 4, MAX_VIEWS: 64 };

/** For each view, the projection from voxel indices to texture coordinates, which run from 0 to 1. */
function textureMatrices(geometry: ScanGeometry, grid: Grid): Affine[] {
  const { columns, rows } = geometry;
  const toUnit = [1 / columns, 0, 0.5 / columns, 0, 0, 1 / rows, 0.5 / rows, 0, 0, 0, 1, 0];
  const toWorld = indexToWorld(grid);
  return geometry.anglesDeg.map((_, view) =>
    compose(toUnit, compose(projectionMatrix(geometry, view), toWorld)),
  );
}

/** Returns the step that adds a batch of views, with the weight 1/w², to a volume on `grid`. */
export async function createBackprojector(
  gpu: Gpu,
  geometry: ScanGeometry,
  grid: Grid,
): Promise<(batch: ViewBatch, volume: DeviceTexture) => void> {
  const matrices = textureMatrices(geometry, grid);
  const [width, height, depth] = grid.size;
  const constants = {
    ...TUNING,
    DEPTH: depth < TUNING.DEPTH ? 1 : TUNING.DEPTH,
    GROUP_Z: depth < 32 ? 1 : TUNING.GROUP_Z,
  };
  const kernel = await gpu.kernel('ct/backproject', {
    constants,
    flags: { UPRIGHT: matrices.every((matrix) => matrix[2] === 0 && matrix[10] === 0) },
  });
  return ({ texture, firstLayer, firstView, count }, volume) => {
    for (let done = 0; done < count; done += constants.MAX_VIEWS) {
      const views = Math.min(constants.MAX_VIEWS, count - done);
      const params = {
        firstLayer: firstLayer + done,
        count: views,
        matrices: matrices.slice(firstView + done, firstView + done + views),
      };
      kernel.run({ params, views: texture, volume }, [width, height, depth / constants.DEPTH]);
    }
  };
}
