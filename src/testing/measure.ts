import { applyToPoint } from '../core/affine';
import { indexToWorld } from '../core/grid';
import { norm, subtract } from '../core/vec';

/** Calls `visit(value, pointMm)` for each voxel of a one-component volume. */
export function eachVoxel({ grid, data }, visit) {
  const toWorld = indexToWorld(grid);
  const [width, height] = grid.size;
  data.forEach((value, i) => {
    const index = [i % width, Math.floor(i / width) % height, Math.floor(i / (width * height))];
    visit(value, applyToPoint(toWorld, index));
  });
}

export const mean = (values) => values.reduce((a, b) => a + b, 0) / values.length;

export function valuesInBall(volume, centreMm, radiusMm) {
  const values = [];
  eachVoxel(volume, (value, point) => {
    if (norm(subtract(point, centreMm)) <= radiusMm) values.push(value);
  });
  if (values.length === 0) throw new Error(`no voxel lies near ${centreMm}`);
  return values;
}

export const meanInBall = (...ball) => mean(valuesInBall(...ball));

export const largestDifference = (a, b) =>
  a.reduce((largest, value, i) => Math.max(largest, Math.abs(value - b[i])), 0);

export const rmsDifference = (a, b) =>
  Math.sqrt(mean(Array.from(a, (value, i) => (value - b[i]) ** 2)));

export function correlation(a, b) {
  const [x, y] = [a, b].map((values) => {
    const centre = mean(values);
    return Array.from(values, (value) => value - centre);
  });
  const inner = (p, q) => p.reduce((sum, value, i) => sum + value * q[i], 0);
  return inner(x, y) / Math.sqrt(inner(x, x) * inner(y, y));
}
