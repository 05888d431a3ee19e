import { product } from '../../core/vec';
import { createVector, lengthOf } from '../vector';

/** Seeded numbers between `low` and `high`. */
export function randomValues(length, seed, low = -1, high = 1) {
  let state = Math.imul(seed, 0x9e3779b1);
  return Float32Array.from({ length }, () => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return low + (high - low) * (state / 2 ** 32 + 0.5);
  });
}

export function upload(gpu, space, values) {
  const vector = createVector(gpu, space);
  let start = 0;
  for (const part of vector) gpu.write(part, values.subarray(start, (start += product(part.size))));
  return vector;
}

export async function download(gpu, vector) {
  const values = new Float32Array(lengthOf({ parts: vector.map(({ size }) => size) }));
  let start = 0;
  for (const part of vector) {
    values.set(new Float32Array(await gpu.read(part)), start);
    start += product(part.size);
  }
  return values;
}

/** The result of `forward`, `adjoint` or `average`, written over a vector that is not zero. */
export function apply(gpu, operator, direction, values) {
  const { domain, range } = operator;
  const [from, to] = direction === 'forward' ? [domain, range] : [range, domain];
  return gpu.withScope((scope) => {
    const result = upload(scope, to, new Float32Array(lengthOf(to)).fill(7));
    Array.from(operator[direction](upload(scope, from, values), result));
    return download(scope, result);
  });
}

export const inner = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);

export function relativeError(values, expected) {
  const difference = Array.from(values, (value, i) => value - expected[i]);
  return Math.sqrt(inner(difference, difference) / inner(expected, expected));
}
