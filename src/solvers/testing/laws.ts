import { lengthOf } from '../vector';
import { apply, inner, randomValues, relativeError } from './vectors';

/**
 * How far an operator is from each law, as a relative error.
 *
 * - `linearity`: A (2 x − 3 z) = 2 A x − 3 A z.
 * - `adjoint`: ⟨A x, y⟩ = ⟨x, Aᵀ y⟩, for vectors of zero mean. Such a product is a random sum that
 *   may come out near zero, so the error is taken over its expected size, |A x| |y| / √length. A
 *   wrong weight cannot hide in it as it does in a product of positive vectors.
 * - `subsets`: their results, end to end, are the whole operator's.
 */
export async function lawErrors(gpu, operator) {
  const [x, z] = [1, 2].map((seed) => randomValues(lengthOf(operator.domain), seed));
  const y = randomValues(lengthOf(operator.range), 3);
  const combine = (a, b) => a.map((value, i) => 2 * value - 3 * b[i]);
  const forward = (values, part = operator) => apply(gpu, part, 'forward', values);

  const ax = await forward(x);
  const mismatch = inner(ax, y) - inner(x, await apply(gpu, operator, 'adjoint', y));
  const pieces = [];
  for (const subset of operator.subsets ?? [operator]) pieces.push([...(await forward(x, subset))]);
  return {
    linearity: relativeError(await forward(combine(x, z)), combine(ax, await forward(z))),
    adjoint: Math.abs(mismatch) / Math.sqrt((inner(ax, ax) * inner(y, y)) / y.length),
    subsets: relativeError(pieces.flat(), ax),
  };
}
