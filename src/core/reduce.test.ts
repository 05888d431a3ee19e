import { expect, test } from 'vitest';
import { boundsOf, centredGrid } from './grid';
import { reducedFrame } from './reduce';
import { makeVolume } from './volume';

const grid = centredGrid([4, 2, 1], [1, 2, 3]);
const data = Uint8Array.of(0, 0, 0, 0, 0, 0, 0, 0, 1, 3, 8, 8, 5, 7, 8, 0);

test('a reduced frame holds the means of its voxels, in the same box', () => {
  const reduced = reducedFrame(makeVolume(grid, data, { frames: 2 }), 1, 2);
  expect([reduced.grid.size, [...reduced.data]]).toEqual([
    [2, 1, 1],
    [4, 6],
  ]);
  expect(boundsOf(reduced.grid)).toEqual(boundsOf(grid));
});

test('reduced labels are never blended', () => {
  const labels = makeVolume(grid, data.subarray(8), { content: 'labels' });
  expect([...reducedFrame(labels, 0, 2).data]).toEqual([1, 8]);
});
