import { applyToPoint, compose, IDENTITY, type Affine } from './affine';
import { indexToWorld, worldToIndex, type Grid } from './grid';
import { vec3, type Vec3 } from './vec';

/** The grid of `size` voxels whose outer faces are those of `grid`. */
export function resizedGrid(grid: Grid, size: Vec3): Grid {
  const ratio = vec3((axis) => grid.size[axis] / size[axis]);
  const firstCentre = vec3((axis) => (ratio[axis] - 1) / 2);
  return {
    size,
    spacingMm: vec3((axis) => grid.spacingMm[axis] * ratio[axis]),
    originMm: applyToPoint(indexToWorld(grid), firstCentre),
    direction: grid.direction,
  };
}

/** From indices of one grid to indices of another, with `map` applied in the world between. */
export const indexToIndex = (from: Grid, to: Grid, map: Affine = IDENTITY): Affine =>
  compose(worldToIndex(to), compose(map, indexToWorld(from)));
