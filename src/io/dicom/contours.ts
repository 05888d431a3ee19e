import { applyToPoint, fromColumns } from '../../core/affine';
import { gridFromAffine, subGrid, worldToIndex, type Grid } from '../../core/grid';
import { quantile, rangeOf } from '../../core/samples';
import { add, cross, dot, norm, normalise, scale, subtract, vec3, type Vec3 } from '../../core/vec';

/** A closed polygon in one plane. */
export type Contour = Vec3[];

/** Contours that lie further apart than this belong to separate parts. */
const THICKEST_SLICE_MM = 10;

/** The normal of a polygon, as long as its area. */
export const areaVector = (contour: Contour): Vec3 =>
  contour.reduce<Vec3>(
    (sum, point, i) => add(sum, scale(cross(point, contour[(i + 1) % contour.length]), 0.5)),
    [0, 0, 0],
  );

/** The gaps between the distinct values of `depths`, from the least. */
function gapsOf(depths: number[], tolerance: number): number[] {
  const sorted = depths.toSorted((a, b) => a - b);
  const gaps = sorted.slice(1).map((depth, i) => depth - sorted[i]);
  return gaps.filter((gap) => gap > tolerance).sort((a, b) => a - b);
}

function inVoxels(contours: readonly Contour[], grid: Grid): Contour[] {
  const toIndex = worldToIndex(grid);
  return contours.map((contour) => contour.map((point) => applyToPoint(toIndex, point)));
}

export function liesInSlices(contours: readonly Contour[], grid: Grid): boolean {
  return inVoxels(contours, grid).every((contour) =>
    contour.every(([, , z]) => Math.abs(z - contour[0][2]) < 0.25),
  );
}

/** A grid of 1 mm pixels around `contours`, with a slice in each of their planes. */
export function gridAround(contours: readonly Contour[]): Grid {
  const largest = contours.map(areaVector).reduce((a, b) => (norm(b) > norm(a) ? b : a));
  const main = largest.map(Math.abs).indexOf(Math.max(...largest.map(Math.abs)));
  const normal = scale(normalise(largest), Math.sign(largest[main]));
  const x = normalise(cross(main === 1 ? [0, 0, -1] : [0, 1, 0], normal));
  const depths = contours.map(([point]) => dot(point, normal));
  const [gap = 1] = gapsOf(depths, 0.05);
  const step = scale(normal, gap / Math.ceil(gap / THICKEST_SLICE_MM));
  const lattice = gridFromAffine(
    [1, 1, 1],
    fromColumns(x, cross(normal, x), step, scale(normal, depths[0])),
  );

  const points = inVoxels(contours, lattice).flat();
  const ranges = [0, 1, 2].map((axis) =>
    rangeOf(Float64Array.from(points, (point) => point[axis])),
  );
  const first = vec3((axis) => Math.round(ranges[axis][0]) - 1);
  const end = vec3((axis) => Math.round(ranges[axis][1]) + 2);
  return subGrid(lattice, first, subtract(end, first));
}

/** How far, in slices, a contour reaches from its plane: half a slice, unless the grid is another. */
export function reachInSlices(contours: readonly Contour[], grid: Grid): number {
  const depths = inVoxels(contours, grid).map(([[, , z]]) => z);
  if (depths.every((z) => Math.abs(z - Math.round(z)) < 0.1)) return 0.5;
  const usualGap = quantile(gapsOf(depths, 0.05), 0.75) ?? 1;
  return Math.max(1, Math.min(usualGap, THICKEST_SLICE_MM / grid.spacingMm[2])) / 2;
}

/** Calls `paint` for each pixel whose centre an odd number of `polygons` surround. */
function fillPolygons(
  polygons: Contour[],
  [columns, rows]: Vec3,
  paint: (pixel: number) => void,
): void {
  const crossings: number[][] = [];
  for (const polygon of polygons) {
    for (const [i, [x0, y0]] of polygon.entries()) {
      const [x1, y1] = polygon[(i + 1) % polygon.length];
      const end = Math.min(rows, Math.max(y0, y1));
      for (let y = Math.max(0, Math.ceil(Math.min(y0, y1))); y < end; y++) {
        (crossings[y] ??= []).push(x0 + ((y - y0) * (x1 - x0)) / (y1 - y0));
      }
    }
  }
  crossings.forEach((xs, y) => {
    xs.sort((a, b) => a - b);
    for (let i = 0; i < xs.length; i += 2) {
      const end = Math.min(columns, xs[i + 1]);
      for (let x = Math.max(0, Math.ceil(xs[i])); x < end; x++) paint(y * columns + x);
    }
  });
}

/** Calls `paint` for each voxel inside a structure. A slice takes the nearest plane within `reach`. */
export function fillStructure(
  contours: readonly Contour[],
  grid: Grid,
  reach: number,
  paint: (voxel: number) => void,
): void {
  const polygons = inVoxels(contours, grid);
  const [columns, rows, depth] = grid.size;
  for (let z = 0; z < depth; z++) {
    const offsets = polygons.map((polygon) => polygon[0][2] - z);
    const nearest = offsets.reduce((a, b) => (Math.abs(b) < Math.abs(a) ? b : a));
    if (nearest <= -reach - 1e-6 || nearest > reach) continue;
    const plane = polygons.filter((_, i) => Math.abs(offsets[i] - nearest) < 0.05);
    fillPolygons(plane, grid.size, (pixel) => paint(z * columns * rows + pixel));
  }
}
