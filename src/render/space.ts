import { applyToPoint } from '../core/affine';
import { boundsOf, indexToWorld, worldToIndex, type Grid } from '../core/grid';
import { clamp, norm, subtract, vec3, type Vec3 } from '../core/vec';
import { isFlat } from './slice-plane';

/** The centre of the voxel in the middle, so that the first slices shown are the stored ones. */
export function middleVoxel(grid: Grid): Vec3 {
  const index = vec3((axis) => grid.size[axis] >> 1);
  return applyToPoint(indexToWorld(grid), index);
}

/** `pointMm` itself if it lies among the voxel centres of `grid`, or else a point at their edge. */
export function nearestInside(grid: Grid, pointMm: Vec3): Vec3 {
  const index = applyToPoint(worldToIndex(grid), pointMm);
  const inside = vec3((axis) => clamp(index[axis], 0, grid.size[axis] - 1));
  return norm(subtract(inside, index)) < 1e-6 ? pointMm : applyToPoint(indexToWorld(grid), inside);
}

/** The sides of the box that two grids' bounds share, and of the box around both. */
function sidesOf(first: Grid, second: Grid): { shared: Vec3; joined: Vec3 } {
  const [a, b] = [boundsOf(first), boundsOf(second)];
  return {
    shared: vec3((i) => Math.min(a.maxMm[i], b.maxMm[i]) - Math.max(a.minMm[i], b.minMm[i])),
    joined: vec3((i) => Math.max(a.maxMm[i], b.maxMm[i]) - Math.min(a.minMm[i], b.minMm[i])),
  };
}

export const overlaps = (first: Grid, second: Grid): boolean =>
  sidesOf(first, second).shared.every((side) => side > 0);

/** Whether cameras that suit one grid suit the other. */
export function shareSpace(first: Grid, second: Grid): boolean {
  const { shared, joined } = sidesOf(first, second);
  const alike = isFlat(first) === isFlat(second) && norm(shared) > 0.6 * norm(joined);
  return alike && overlaps(first, second);
}
