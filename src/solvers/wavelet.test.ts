import { expect, test } from 'vitest';
import { testEngine } from '../testing/engine';
import { download, inner, randomValues, relativeError, upload } from './testing/vectors';
import { lengthOf, volumeSpace } from './vector';
import { waveletShrinkage } from './wavelet';

const { gpu } = await testEngine({ minimal: true });

async function shrunk(size, channels, values, threshold) {
  const space = volumeSpace([channels * size[0], size[1], size[2]]);
  const x = upload(gpu, space, values(lengthOf(space)));
  Array.from((await waveletShrinkage(gpu, space, channels))(x, threshold));
  return download(gpu, x);
}

test.each([
  [32, 32, 1],
  [19, 10, 7],
])('on %i × %i × %i the transform is orthogonal', async (...size) => {
  const values = (length) => randomValues(length, 1);
  const same = await shrunk(size, 2, values, 0);
  expect(relativeError(same, values(same.length))).toBeLessThan(1e-5);
  // With every detail gone, what is left is at right angles to what was taken.
  const coarse = await shrunk(size, 2, values, 1e6);
  expect(inner(coarse, same) / inner(coarse, coarse)).toBeCloseTo(1, 4);
});

test("one of Daubechies' wavelets shrinks by the threshold, and a ramp has no details", async () => {
  const root = Math.sqrt(3);
  const wavelet = [1 - root, root - 3, 3 + root, -1 - root].map((tap) => tap / Math.sqrt(32));
  const times = (factor) => (length) =>
    Float32Array.from({ length }, (_, i) => factor * (wavelet[i - 6] ?? 0));
  expect(relativeError(await shrunk([32, 1, 1], 1, times(5), 2), times(3)(32))).toBeLessThan(1e-5);

  const ramp = await shrunk(
    [256, 1, 1],
    1,
    (length) => new Float32Array(length).map((_, i) => i),
    1e6,
  );
  expect(ramp[131]).toBeCloseTo(131, 2);
});
