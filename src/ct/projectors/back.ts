import type { ScanGeometry } from '../../core/scan';
import type { Vec3 } from '../../core/vec';
import type { Gpu } from '../../gpu/gpu';
import type { DeviceTexture } from '../../gpu/resources';
import { workLimit, type Work } from '../../solvers/operator';
import { rayFlags, type Rays } from './rays';

/** `mean` and `fast` are voxel-driven; `matched` is the exact adjoint of its forward projector. */
export type BackKind = 'mean' | 'fast' | 'matched';

/** Backprojects a layer of `lines` for each view. It replaces `volume`, unless it is `adding`. */
export type Backprojection = (
  lines: DeviceTexture,
  rays: Rays,
  volume: DeviceTexture,
  adding: boolean,
) => Work;

/** A matched update gathers several rays, and works each one out. */
const MATCHED_COST = 8;

export async function createBackprojection(
  gpu: Gpu,
  geometry: ScanGeometry,
  [width, height, depth]: Vec3,
  kind: BackKind,
): Promise<Backprojection> {
  const matched = kind === 'matched';
  const DEPTH = matched || depth < 8 ? 1 : 8;
  const GROUP_Z = depth < 32 ? 1 : 4;
  const kernel = await gpu.kernel(matched ? 'ct/projectors/adjoint' : 'ct/projectors/back', {
    flags: { ...rayFlags(geometry), MEAN: kind === 'mean', ONE_ROW: geometry.rows === 1 },
    constants: { DEPTH, GROUP_Z },
  });
  const groupSlices = DEPTH * GROUP_Z;
  return function* (lines, rays, volume, adding) {
    const sliceCost = width * height * rays.count * (matched ? MATCHED_COST : 1);
    const slab = groupSlices * Math.ceil(workLimit(gpu) / sliceCost / groupSlices);
    for (let firstSlice = 0; firstSlice < depth; firstSlice += slab) {
      const slices = Math.min(slab, depth - firstSlice);
      const params = { firstSlice, adding };
      kernel.run({ params, rays, lines, volume }, [width, height, slices / DEPTH]);
      yield slices * sliceCost;
    }
  };
}
