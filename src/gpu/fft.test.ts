import { expect, test } from 'vitest';
import { product } from '../core/vec';
import { randomValues, relativeError } from '../solvers/testing/vectors';
import { testEngine } from '../testing/engine';
import { fastLength, Fft } from './fft';

const { gpu } = await testEngine({ minimal: true });

function directSum(values, [nx, ny, nz], sign) {
  const count = nx * ny * nz;
  const place = (i) => [i % nx, Math.floor(i / nx) % ny, Math.floor(i / (nx * ny)) % nz];
  const result = new Float64Array(values.length);
  for (let out = 0; out < values.length / 2; out++) {
    const [u, v, w] = place(out);
    for (let i = 0, at = 2 * (out - (out % count)); i < count; i++, at += 2) {
      const [x, y, z] = place(i);
      const angle = sign * 2 * Math.PI * ((u * x) / nx + (v * y) / ny + (w * z) / nz);
      result[2 * out] += values[at] * Math.cos(angle) - values[at + 1] * Math.sin(angle);
      result[2 * out + 1] += values[at] * Math.sin(angle) + values[at + 1] * Math.cos(angle);
    }
  }
  return result;
}

test.each([
  [1, 1, 1],
  [384, 1, 1],
  [1, 257, 1],
  [2, 230, 1],
  [16, 9, 1],
  [6, 5, 12],
])('%i × %i × %i equals the direct sum, both ways', async (...size) => {
  const values = randomValues(2 * product(size) * 2, 1);
  const fft = await Fft.create(gpu, size, 2);
  for (const [direction, sign] of Object.entries({ forward: -1, inverse: 1 })) {
    gpu.write(fft.values, values);
    Array.from(fft.run(direction));
    const result = new Float32Array(await gpu.read(fft.values));
    expect(relativeError(result, directSum(values, size, sign))).toBeLessThan(2e-6);
  }
});

test('a fast length has small factors', () => {
  expect([1, 7, 345, 384, 385.5].map(fastLength)).toEqual([1, 8, 360, 384, 400]);
});
