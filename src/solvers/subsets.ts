import type { Gpu } from '../gpu/gpu';
import type { Algebra } from './algebra';
import type { LinearOperator, Work } from './operator';
import { createVector, type Vector } from './vector';

const GOLDEN_SHARE = (3 - Math.sqrt(5)) / 2;

/**
 * Deals `items` into `count` interleaved subsets. They are listed in golden-ratio order, so each
 * lies far from those just before it.
 */
export function orderedSubsets(items: number, count: number): number[][] {
  const turns = [...Array(count).keys()];
  const byPlace = turns.toSorted((a, b) => ((a * GOLDEN_SHARE) % 1) - ((b * GOLDEN_SHARE) % 1));
  const subsets = turns.map((): number[] => []);
  for (let item = 0; item < items; item++) subsets[byPlace[item % count]].push(item);
  return subsets;
}

/** A subset of an operator's rows, ready for a solver's loop. */
export interface Subset extends Required<Pick<LinearOperator, 'forward' | 'average'>> {
  /** Its part of a vector of the whole range. */
  of(y: Vector): Vector;
  /** Vectors of its range, which it shares with the other subsets of that shape. */
  scratch: Vector[];
}

/** Aᵀ y / Aᵀ 1 from the adjoint alone. The divisor is kept from the first call. */
function averageByAdjoint(
  gpu: Gpu,
  operator: LinearOperator,
  domain: Algebra,
  ones: Vector,
): Subset['average'] {
  const columnSums = createVector(gpu, operator.domain);
  let summed = false;
  return function* (y, x): Work {
    if (!summed) yield* operator.adjoint(ones, columnSums);
    summed = true;
    yield* operator.adjoint(y, x);
    yield domain.divide(x, columnSums);
  };
}

export function prepareSubsets(
  gpu: Gpu,
  whole: LinearOperator,
  [domain, range]: readonly Algebra[],
  scratchVectors: number,
): Subset[] {
  const made = new Map<string, Vector>();
  function shared(name: string | number, { range: space }: LinearOperator): Vector {
    const key = `${name} ${space.parts}`;
    const vector = made.get(key) ?? createVector(gpu, space);
    made.set(key, vector);
    return vector;
  }

  function averageOf(operator: LinearOperator): Subset['average'] {
    if (operator.average) return operator.average;
    const ones = shared('ones', operator);
    range.fill(ones, 1);
    return averageByAdjoint(gpu, operator, domain, ones);
  }

  let partsBefore = 0;
  return (whole.subsets ?? [whole]).map((operator) => {
    const [first, end] = [partsBefore, (partsBefore += operator.range.parts.length)];
    return {
      forward: operator.forward,
      average: averageOf(operator),
      of: (y) => y.slice(first, end),
      scratch: Array.from({ length: scratchVectors }, (_, index) => shared(index, operator)),
    };
  });
}
