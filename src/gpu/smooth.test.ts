import { expect, test } from 'vitest';
import { centredGrid } from '../core/grid';
import { makeVolume } from '../core/volume';
import { testEngine } from '../testing/engine';
import { largestDifference } from '../testing/measure';
import { volumeOf } from '../testing/volumes';
import { createSmoother, smooth } from './smooth';
import { downloadVolume, uploadVolume } from './volume';

const { gpu } = await testEngine({ minimal: true });

const blob =
  (sigmaMm) =>
  (point): number =>
    Math.exp(-(Math.hypot(...point) ** 2) / (2 * sigmaMm ** 2));

test.each([
  ['a volume', [41, 33, 21], 3],
  ['a slice', [41, 33, 1], 2],
])('variances add in %s with unequal voxels, also in place', async (_, size, dimensions) => {
  const grid = centredGrid(size, [0.8, 1, 1.5]);
  const image = uploadVolume(gpu, volumeOf(grid, blob(3)));
  (await createSmoother(gpu, grid))(image.texture, image.texture, 2);
  const wider = Math.hypot(3, 2);
  const exact = volumeOf(grid, (point) => (3 / wider) ** dimensions * blob(wider)(point));
  expect(largestDifference((await downloadVolume(gpu, image)).data, exact.data)).toBeLessThan(3e-3);
});

test('a smaller copy keeps its place in the world', async () => {
  const image = uploadVolume(gpu, volumeOf(centredGrid([41, 33, 21], [0.8, 1, 1.5]), blob(3)));
  const small = await downloadVolume(gpu, await smooth(gpu, image, 2, [15, 16, 21]));
  const wider = Math.hypot(3, 2);
  const exact = volumeOf(small.grid, (point) => (3 / wider) ** 3 * blob(wider)(point));
  expect(largestDifference(small.data, exact.data)).toBeLessThan(3e-3);
});

test.each([true, false])('edges match a float64 sum, zero outside: %s', async (zeroOutside) => {
  const row = Float32Array.from([5, -1, 4, 2, 9, 3, 7]);
  const image = uploadVolume(gpu, makeVolume(centredGrid([7, 1, 1], [1, 1, 1]), row));
  (await createSmoother(gpu, image.grid, { zeroOutside }))(image.texture, image.texture, 1);
  const taps = [-3, -2, -1, 0, 1, 2, 3];
  const weighted = (at) => taps.reduce((sum, tap) => sum + at(tap) * Math.exp(-(tap ** 2) / 2), 0);
  const valueAt = (i) => row[i] ?? (zeroOutside ? 0 : row[i < 0 ? 0 : 6]);
  const exact = row.map((_, i) => weighted((tap) => valueAt(i + tap)) / weighted(() => 1));
  expect(largestDifference((await downloadVolume(gpu, image)).data, exact)).toBeLessThan(1e-4);
});
