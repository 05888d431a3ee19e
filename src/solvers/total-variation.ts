import type { Vec3 } from '../core/vec';
import type { Gpu } from '../gpu/gpu';
import type { Proximal } from './fista';
import { lowestValue } from './solver';
import { copyVector, createVector, elementwise, type Space, type Vector } from './vector';

export interface TotalVariationOptions {
  spacing: Vec3;
  /** For each call. The dual field is kept between calls, so a few are enough. */
  iterations: number;
  nonNegative: boolean;
  support?: Vector;
  /** Interleaved values in each voxel, such as 2 for complex ones. Each is smoothed by itself. */
  channels?: number;
}

/** The proximal step of isotropic total variation, by Chambolle's projection on the dual. */
export async function totalVariation(
  gpu: Gpu,
  space: Space,
  { spacing, iterations, nonNegative, support, channels = 1 }: TotalVariationOptions,
): Promise<Proximal> {
  const [primal, dual] = await Promise.all(
    ['primal', 'dual'].map((entry) =>
      elementwise(gpu, space, 'total_variation', entry, { SUPPORT: !!support }),
    ),
  );
  const [noisy, qx, qy, qz] = [0, 1, 2, 3].map(() => createVector(gpu, space));
  const scales = spacing.map((mm, axis) => (space.parts[0][axis] > 1 ? spacing[0] / mm : 0));
  // The gradient's squared norm is under 4 Σ scale², and any step below 2 over that converges.
  const step = 1.9 / (4 * Math.hypot(...scales) ** 2 || 1);

  return function* (x, threshold) {
    const params = { threshold, step, scales, channels, lowest: lowestValue(nonNegative) };
    copyVector(gpu, x, noisy);
    yield primal({ x, noisy, qx, qy, qz, support }, { params });
    for (let iteration = 0; iteration < iterations; iteration++) {
      yield dual({ image: x, nextQx: qx, nextQy: qy, nextQz: qz }, { params });
      yield primal({ x, noisy, qx, qy, qz, support }, { params });
    }
  };
}
