import type { ScanGeometry } from '../../core/scan';
import type { Vec3 } from '../../core/vec';
import type { Gpu } from '../../gpu/gpu';
import { workLimit } from '../../solvers/operator';
import type { Adjoint } from './adjoint';
import { rayFlags } from './rays';

/** The voxels of one thread, as in the shader. */
const RUN = 8;

/**
 * The voxel-driven backprojector. Its `sum` is close to the adjoint of the forward projector. Its
 * `mean` is that over the sum for ones, and takes one block of rays.
 */
export async function createBackprojection(
  gpu: Gpu,
  geometry: ScanGeometry,
  [width, height, depth]: Vec3,
  kind: 'sum' | 'mean',
): Promise<Adjoint> {
  const thin = depth < RUN;
  const constants = { GROUP_Z: depth < 32 ? 1 : 4 };
  const kernel = await gpu.kernel('ct/projectors/back', {
    flags: { ...rayFlags(geometry), THIN: thin, MEAN: kind === 'mean', ONE_ROW: geometry.rows === 1 },
    constants,
  });
  const groupSlices = thin ? 1 : RUN * constants.GROUP_Z;
  return function* (blocks, lines, volume) {
    for (const [part, rays] of blocks.entries()) {
      const sliceCost = width * height * rays.count;
      const slab = groupSlices * Math.ceil(workLimit(gpu) / sliceCost / groupSlices);
      for (let firstSlice = 0; firstSlice < depth; firstSlice += slab) {
        const slices = Math.min(slab, depth - firstSlice);
        const bindings = {
          params: { firstSlice, adding: part > 0 },
          rays,
          lines: lines[part],
          volume,
        };
        kernel.run(bindings, thin ? [width, height / RUN, slices] : [width, height, slices / RUN]);
        yield slices * sliceCost;
      }
    }
  };
}
