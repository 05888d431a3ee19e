import fc from 'fast-check';
import { expect, test } from 'vitest';
import { centredGrid, centreOf } from '../core/grid';
import { add, dot, subtract } from '../core/vec';
import { makeVolume } from '../core/volume';
import { obliqueGrids } from '../testing/arbitraries';
import { testEngine } from '../testing/engine';
import { largestDifference } from '../testing/measure';
import { volumeOf } from '../testing/volumes';
import { resample } from './resample';
import { downloadVolume, uploadVolume } from './volume';

const { gpu } = await testEngine({ minimal: true });

test('a ramp is exact on any displaced oblique grid', async () => {
  const holds = async (grid) => {
    const ramp = (point) => dot(subtract(point, centreOf(grid)), [1, -2, 0.5]);
    const source = volumeOf(centredGrid([9, 9, 9], [10, 11, 12], centreOf(grid)), ramp);
    const shift = uploadVolume(
      gpu,
      volumeOf(grid, () => [1, 2, -3]),
    );
    const options = { displacement: shift.texture, toSource: [1, 0, 0, 4, 0, 1, 0, 0, 0, 0, 1, 0] };
    const result = await resample(gpu, uploadVolume(gpu, source), grid, options);
    const exact = volumeOf(grid, (point) => ramp(add(point, [5, 2, -3])));
    const { data } = await downloadVolume(gpu, result);
    expect(largestDifference(data, exact.data)).toBeLessThan(1e-3);
  };
  await fc.assert(fc.asyncProperty(obliqueGrids, holds), { seed: 1, numRuns: 10 });
});

test.each([
  [0, [0, 3, 3, 8, 8, 0]],
  ['edge', [3, 3, 3, 8, 8, 8]],
])('labels are not blended, and beyond them lies %s', async (outside, expected) => {
  const labels = makeVolume(centredGrid([2, 1, 1], [2, 1, 1]), Uint8Array.of(3, 8), {
    content: 'labels',
  });
  const grid = centredGrid([6, 1, 1], [1, 1, 1]);
  const result = await resample(gpu, uploadVolume(gpu, labels), grid, { outside });
  expect([...(await downloadVolume(gpu, result)).data]).toEqual(expected);
});
