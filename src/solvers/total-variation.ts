import type { Vec3 } from '../core/vec';
import type { Gpu } from '../gpu/gpu';
import type { Proximal } from './fista';
import type { Work } from './operator';
import { lowestValue } from './solver';
import {
  copyVector,
  createVector,
  elementwise,
  type Elementwise,
  type Space,
  type Vector,
} from './vector';

export interface TotalVariationOptions {
  spacing: Vec3;
  /** For each call. The dual field is kept between calls, so a few are enough. */
  iterations: number;
  nonNegative: boolean;
  support?: Vector;
  /** Interleaved values in each voxel, such as 2 for complex ones. Each is smoothed by itself. */
  channels?: number;
}

/** For each part, the ones before it and after it along each axis. -1 stands for none. */
function neighboursOf({ parts, firsts = [] }: Space): Record<'before' | 'after', number[]>[] {
  const byFirst = new Map(firsts.map((first, part) => [String(first), part]));
  const along = (part: number, steps: Vec3, sign: number): number[] =>
    steps.map((step, axis) => {
      const first = firsts[part]?.map((at, i) => (i === axis ? at + sign * step : at));
      return byFirst.get(String(first)) ?? -1;
    });
  // Only the last brick along an axis may be shorter than the first.
  return parts.map((size, part) => ({
    before: along(part, parts[0], -1),
    after: along(part, size, 1),
  }));
}

/** The proximal step of isotropic total variation, by Chambolle's projection on the dual. */
export async function totalVariation(
  gpu: Gpu,
  space: Space,
  { spacing, iterations, nonNegative, support, channels = 1 }: TotalVariationOptions,
): Promise<Proximal> {
  const [primal, dual] = await Promise.all(
    ['primal', 'dual'].map((entry) =>
      elementwise(gpu, space, 'total_variation', entry, {
        SUPPORT: !!support,
        PARTS: !!space.firsts,
      }),
    ),
  );
  const [noisy, qx, qy, qz] = [0, 1, 2, 3].map(() => createVector(gpu, space));
  const scales = spacing.map((mm, axis) => (space.parts[0][axis] > 1 ? spacing[0] / mm : 0));
  // The gradient's squared norm is under 4 Σ scale², and any step below 2 over that converges.
  const step = 1.9 / (4 * Math.hypot(...scales) ** 2 || 1);

  const neighbours = neighboursOf(space);

  return function* (x, threshold) {
    const params = { threshold, step, scales, channels, lowest: lowestValue(nonNegative) };
    /** Runs `kernel` on each part, with the parts of `across` that lie on one side of it. */
    function* sweep(
      kernel: Elementwise,
      vectors: Record<string, Vector | undefined>,
      side: 'before' | 'after',
      across: Vector[],
    ): Work {
      for (const [part, { [side]: others }] of neighbours.entries()) {
        const own = Object.entries(vectors).map(([name, all]) => [name, all && [all[part]]]);
        const [beyondX, beyondY, beyondZ] = others.map(
          (other, axis) => across[axis][other] ?? across[axis][part],
        );
        const joined = others.map((other) => Number(other >= 0));
        const bindings = { params: { ...params, joined }, beyondX, beyondY, beyondZ };
        yield kernel(Object.fromEntries(own), bindings);
      }
    }
    const updateImage = (): Work =>
      sweep(primal, { x, noisy, qx, qy, qz, support }, 'before', [qx, qy, qz]);

    copyVector(gpu, x, noisy);
    yield* updateImage();
    for (let iteration = 0; iteration < iterations; iteration++) {
      yield* sweep(dual, { image: x, nextQx: qx, nextQy: qy, nextQz: qz }, 'after', [x, x, x]);
      yield* updateImage();
    }
  };
}
