import fc from 'fast-check';
import { expect, test } from 'vitest';
import { obliqueGrids } from '../testing/arbitraries';
import { largestDifference } from '../testing/measure';
import { compose, IDENTITY } from './affine';
import { boundsOf, cornersOf, gridFromAffine, indexToWorld, worldToIndex } from './grid';

const forAnyGrid = (check) => fc.assert(fc.property(obliqueGrids, check), { seed: 1 });

test('index and world are inverses', () =>
  forAnyGrid((grid) => {
    expect(
      largestDifference(compose(worldToIndex(grid), indexToWorld(grid)), IDENTITY),
    ).toBeLessThan(1e-9);
  }));

test('a grid comes back from its affine', () =>
  forAnyGrid((grid) => {
    const again = gridFromAffine(grid.size, indexToWorld(grid));
    for (const key of ['spacingMm', 'originMm', 'direction']) {
      expect(largestDifference(again[key], grid[key])).toBeLessThan(1e-9);
    }
  }));

test('the bounds hold every corner', () =>
  forAnyGrid((grid) => {
    const { minMm, maxMm } = boundsOf(grid);
    for (const corner of cornersOf(grid)) {
      expect(corner.every((mm, axis) => mm > minMm[axis] && mm < maxMm[axis])).toBe(true);
    }
  }));
