import { expect, test } from 'vitest';
import { centredGrid, subGrid } from '../core/grid';
import { makeVolume } from '../core/volume';
import { gathered, joinSlabs } from './join';

const GRID = { ...centredGrid([3, 2, 7], [1, 2, 0.5]), direction: [0, 0, 1, 1, 0, 0, 0, 1, 0] };
const DATA = Int16Array.from({ length: 42 }, (_, voxel) => voxel);

function slab(first, end, changes = {}) {
  const grid = { ...subGrid(GRID, [0, 0, first], [3, 2, end - first]), ...changes };
  const load = async () => makeVolume(grid, DATA.slice(6 * first, 6 * end));
  return { name: `${first}-${end}`, load };
}

test('slabs are put in order along their own z axis', async () => {
  const joined = await joinSlabs([slab(3, 7), slab(0, 1), slab(1, 3)]);
  expect(await gathered(joined)).toEqual(makeVolume(GRID, DATA));
});

test.each([
  [slab(5, 7), '5-7: 2 slices are missing between 0-3 and this'],
  [slab(2, 7), '2-7: it overlaps 0-3 by 1 slices'],
  [slab(3, 7, { spacingMm: [1, 2, 1] }), /3-7: it has .*1 × 2 × 1 mm.*0-3 has .*1 × 2 × 0.5 mm/],
  [slab(3, 7, { originMm: [0, 9, 0] }), '3-7: it lies to the side of 0-3'],
])('a slab that does not follow on is named, case %#', (other, message) =>
  expect(joinSlabs([slab(0, 3), other])).rejects.toThrow(message),
);
