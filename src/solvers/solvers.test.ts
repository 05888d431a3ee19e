import fc from 'fast-check';
import { expect, test } from 'vitest';
import { testEngine } from '../testing/engine';
import { createAlgebra, createScalar, readScalar } from './algebra';
import { cgls } from './cgls';
import { convex } from './convex';
import { fista } from './fista';
import { sart } from './sart';
import { stepsOf } from './solver';
import { orderedSubsets } from './subsets';
import { stackedDiagonals } from './testing/diagonals';
import { lawErrors } from './testing/laws';
import { download, inner, randomValues, relativeError, upload } from './testing/vectors';
import { totalVariation } from './total-variation';
import { lengthOf, volumeSpace } from './vector';

const { gpu } = await testEngine({ minimal: true });

const SIZE = [19, 9, 3];
const N = 19 * 9 * 3;
const D = [1, 2, 3].map((seed) => randomValues(N, seed, 0.5, 1.5));
const B = [4, 5, 6].map((seed) => randomValues(N, seed, 0.2, 2));
const operator = await stackedDiagonals(gpu, SIZE, D);

const joined = (parts) => Float32Array.from(parts.flatMap((part) => [...part]));
const each = (valueAt) => Array.from({ length: N }, (_, i) => valueAt(i));
const overBlocks = (term) => term(0) + term(1) + term(2);

function problemOf(operator, data, start = 0, more = {}) {
  const x = upload(gpu, operator.domain, new Float32Array(lengthOf(operator.domain)).fill(start));
  return { operator, data: upload(gpu, operator.range, data), x, ...more };
}

async function solve(problem, solver, iterations) {
  const steps = [...stepsOf(gpu, await solver, iterations)];
  const residuals = await Promise.all(steps.flatMap(({ metrics }) => metrics?.residual ?? []));
  return { x: await download(gpu, problem.x), residuals };
}

test('the laws hold for a true operator, and catch an adjoint that is wrong in one subset', async () => {
  for (const error of Object.values(await lawErrors(gpu, operator)))
    expect(error).toBeLessThan(1e-5);
  const other = await stackedDiagonals(gpu, SIZE, [D[0], D[1], D[1]]);
  const { adjoint } = await lawErrors(gpu, { ...operator, adjoint: other.adjoint });
  expect(adjoint).toBeGreaterThan(0.01);
});

test('an inner product over several parts wider than its lanes matches float64', async () => {
  const space = { layered: true, parts: [3, 2].map((layers) => [301, 7, layers]) };
  const [a, b] = [1, 2].map((seed) => randomValues(lengthOf(space), seed, 0, 1));
  const total = createScalar(gpu);
  (await createAlgebra(gpu, space)).dot(upload(gpu, space, a), upload(gpu, space, b), total);
  expect((await readScalar(gpu, total)) / inner(a, b)).toBeCloseTo(1, 5);
});

test('subsets hold every item once, evenly, and each lies far from the one before', () => {
  const sizes = fc.tuple(fc.integer({ min: 8, max: 200 }), fc.nat(500));
  const property = fc.property(sizes, ([count, extra]) => {
    const subsets = orderedSubsets(count + extra, count);
    expect(subsets.flat().sort((a, b) => a - b)).toEqual([...Array(count + extra).keys()]);
    subsets.slice(1).forEach((subset, before) => {
      expect(Math.abs(subset.length - subsets[0].length)).toBeLessThanOrEqual(1);
      expect(Math.abs(subset[0] - subsets[before][0])).toBeGreaterThan(count / 5);
    });
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test('SART follows its formula, subset by subset', async () => {
  const problem = problemOf(operator, joined(B));
  const options = { relaxation: () => 0.7, nonNegative: true };
  const { x } = await solve(problem, sart(gpu, problem, options), 2);
  const step = (i) => (x, k) => x + (0.7 * (B[k][i] - D[k][i] * x)) / D[k][i];
  expect(
    relativeError(
      x,
      each((i) => [0, 1, 2, 0, 1, 2].reduce(step(i), 0)),
    ),
  ).toBeLessThan(1e-5);
});

test('SIRT keeps to its support, and to values that are not negative', async () => {
  const mask = Float32Array.from(each((i) => i % 2));
  const data = B.map((part) => part.map((value) => value - 1));
  const support = upload(gpu, operator.domain, mask);
  const problem = problemOf({ ...operator, subsets: undefined }, joined(data), 0, { support });
  const options = { relaxation: () => 1, nonNegative: true };
  const { x } = await solve(problem, sart(gpu, problem, options), 3);
  const free = (i) => overBlocks((k) => data[k][i]) / overBlocks((k) => D[k][i]);
  expect(
    relativeError(
      x,
      each((i) => mask[i] * Math.max(0, free(i))),
    ),
  ).toBeLessThan(1e-5);
});

test('CGLS reaches the weighted Tikhonov solution, after a change of weight on the way', async () => {
  const W = [7, 8, 9].map((seed) => randomValues(N, seed, 0.5, 1));
  const weights = upload(gpu, operator.range, joined(W));
  const problem = problemOf(operator, joined(B), 0.3);
  let calls = 0;
  const tikhonov = () => (calls++ < 3 ? 0 : 0.2);
  const { x, residuals } = await solve(problem, cgls(gpu, problem, { weights, tikhonov }), 25);

  const normal = each((i) => overBlocks((k) => (W[k][i] * D[k][i]) ** 2));
  const lambda = (0.2 * normal.reduce((a, b) => a + b)) / N;
  const exact = each(
    (i) => overBlocks((k) => W[k][i] ** 2 * D[k][i] * B[k][i]) / (normal[i] + lambda),
  );
  expect(relativeError(x, exact)).toBeLessThan(1e-5);
  const weighted = (term) => joined([0, 1, 2].map((k) => each((i) => W[k][i] * term(k, i))));
  const misfit = relativeError(
    weighted((k, i) => D[k][i] * exact[i]),
    weighted((k, i) => B[k][i]),
  );
  expect(residuals.at(-1)).toBeCloseTo(misfit, 4);
});

test('CGLS stays finite on data that are all zero', async () => {
  const problem = problemOf(operator, new Float32Array(3 * N));
  const { x, residuals } = await solve(problem, cgls(gpu, problem, { tikhonov: () => 0 }), 2);
  expect(new Set([...x, ...residuals])).toEqual(new Set([0]));
});

test('the convex algorithm reaches the point where the Poisson likelihood is level', async () => {
  const problem = problemOf({ ...operator, subsets: undefined }, joined(B), 0.1);
  const { x } = await solve(
    problem,
    convex(gpu, problem, { relaxation: () => 1, least: 1e-9 }),
    12,
  );
  const counts = (lineOf) => each((i) => overBlocks((k) => D[k][i] * Math.exp(-lineOf(k, i))));
  expect(
    relativeError(
      counts((k, i) => D[k][i] * x[i]),
      counts((k, i) => B[k][i]),
    ),
  ).toBeLessThan(1e-4);
});

test.each([
  ['x', [8, 3, 2], 1, (i) => i % 8],
  ['z', [3, 2, 8], 1, (i) => Math.floor(i / 6)],
  ['x in two channels', [16, 1, 1], 2, (i) => i >> 1],
])(
  'total variation draws the two sides of a step along %s together',
  async (_, size, channels, place) => {
    const ones = new Float32Array(lengthOf(volumeSpace(size))).fill(1);
    const offset = (i) => 10 * (i % channels);
    const noisy = ones.map((_, i) => offset(i) + (place(i) < 3 ? 1 : 4));
    const problem = problemOf(await stackedDiagonals(gpu, size, [ones]), noisy);
    const settings = { spacing: [1, 1, 1], iterations: 10, nonNegative: true, channels };
    const solver = fista(gpu, problem, {
      descent: await sart(gpu, problem, { relaxation: () => 0.5, nonNegative: false }),
      proximal: await totalVariation(gpu, volumeSpace(size), settings),
      threshold: () => 0.5 * 0.6,
      momentum: 0.5,
    });
    const exact = ones.map((_, i) => offset(i) + (place(i) < 3 ? 1 + 0.6 / 3 : 4 - 0.6 / 5));
    expect(relativeError((await solve(problem, solver, 30)).x, exact)).toBeLessThan(1e-3);
  },
);
