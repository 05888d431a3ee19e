import { expect, test } from 'vitest';
import { testEngine } from '../testing/engine';
import { em } from './em';
import { stepsOf } from './solver';
import { stackedDiagonals } from './testing/diagonals';
import { download, randomValues, relativeError, upload } from './testing/vectors';
import { createVector } from './vector';

const { gpu } = await testEngine({ minimal: true });

const N = 9;
const [D, Y, R] = [1, 3, 5].map((seed) => [0, 1].map((k) => randomValues(N, seed + k, 0.5, 3)));
const joined = (parts) => Float32Array.from(parts.flatMap((part) => [...part]));
const sum = (values) => values.reduce((a, b) => a + b);

async function solve(blocks, iterations, weight) {
  const operator = await stackedDiagonals(gpu, [N, 1, 1], D.slice(0, blocks));
  const [counts, background] = [Y, R.map((part) => part.map((r) => r / 10))].map((parts) =>
    upload(gpu, operator.range, joined(parts)),
  );
  const [support, ...sensitivities] = [D[0].map(() => 1), ...D.slice(0, blocks)].map((values) =>
    upload(gpu, operator.domain, values),
  );
  const x = createVector(gpu, operator.domain);
  const solver = await em(gpu, { operator, counts, background, sensitivities, support }, x, () => ({
    weight,
    gamma: 2,
    spacing: [1, 1, 1],
  }));
  const curve = await Promise.all(
    [...stepsOf(gpu, solver, iterations)].flatMap(({ metrics }) => metrics?.logLikelihood ?? []),
  );
  return { x: await download(gpu, x), curve };
}

test('OSEM follows its formula in float64, and so does its likelihood', async () => {
  let exact = new Array(N).fill(sum(joined(Y)) / sum(joined(D)));
  let likelihood = 0;
  for (const k of [0, 1]) {
    const expected = exact.map((x, i) => D[k][i] * x + R[k][i] / 10);
    likelihood += sum(exact.map((x, i) => Y[k][i] * Math.log(expected[i]) - D[k][i] * x));
    exact = exact.map((x, i) => (x * Y[k][i]) / expected[i]);
  }
  const { x, curve } = await solve(2, 1, 0);
  expect(relativeError(x, exact)).toBeLessThan(1e-5);
  expect(curve[0]).toBeCloseTo(likelihood, 3);
});

test("with the prior it reaches the point where the likelihood's gradient meets the prior's", async () => {
  const { x } = await solve(1, 80, 0.5);
  const relativeDifference = (a, b) => (a - b) ** 2 / (a + b + 2 * Math.abs(a - b));
  for (let i = 1; i < N - 1; i++) {
    const penalty = (a) => (relativeDifference(a, x[i - 1]) + relativeDifference(a, x[i + 1])) / 2;
    const priorSlope = (penalty(x[i] + 1e-5) - penalty(x[i] - 1e-5)) / 2e-5;
    const dataSlope = D[0][i] * (Y[0][i] / (D[0][i] * x[i] + R[0][i] / 10) - 1);
    expect(dataSlope).toBeCloseTo(((0.5 * sum(D[0])) / N) * priorSlope, 3);
  }
});
