import { InputError } from '../core/errors';
import { voxelCount } from '../core/grid';
import type { Gpu } from '../gpu/gpu';
import { resample } from '../gpu/resample';
import type { GpuVolume } from '../gpu/volume';

export interface Similarity {
  rmse: number;
  /** Absent if a slice is smaller than the window. */
  ssim?: number;
}

const WINDOW_SIDE = 7;

/** Compares `image` with `reference`, whose values span `range`, over the image's grid. */
export function compareImages(
  gpu: Gpu,
  image: GpuVolume,
  reference: GpuVolume,
  range: number,
): Promise<Similarity> {
  if (image.unit && reference.unit && image.unit !== reference.unit) {
    throw new InputError(`The image is in ${image.unit}, and the reference in ${reference.unit}.`);
  }
  if (!(range > 0)) throw new InputError('The reference is blank.');
  return gpu.withScope(async (scope) => {
    const { grid } = image;
    const [width, height, depth] = grid.size;
    const sameGrid = JSON.stringify(grid) === JSON.stringify(reference.grid);
    const aligned = sameGrid ? reference : await resample(scope, reference, grid);
    const kernel = await scope.kernel('quality/similarity');
    const sums = scope.buffer(8 * height * depth);
    const images = { image: image.texture, reference: aligned.texture, sums };
    for (const { first, count } of scope.batches({
      kind: 'ssim',
      items: depth,
      cost: 16 * width * height,
    })) {
      kernel.run({ ...images, params: { firstSlice: first, range } }, [height, count]);
      await scope.finish();
    }

    const totals = [0, 0];
    new Float32Array(await scope.read(sums)).forEach((sum, index) => (totals[index % 2] += sum));
    const windows =
      Math.max(0, width - WINDOW_SIDE + 1) * Math.max(0, height - WINDOW_SIDE + 1) * depth;
    return {
      rmse: range * Math.sqrt(totals[0] / voxelCount(grid)),
      ssim: windows > 0 ? totals[1] / windows : undefined,
    };
  });
}
