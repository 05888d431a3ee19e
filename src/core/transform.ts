import { applyToPoint, compose, IDENTITY, type Affine } from './affine';
import { worldToIndex, type Grid } from './grid';
import { add, clamp, vec3, type Vec3 } from './vec';

/** Displacements on a grid. As in ITK, there is none where the vectors end. */
export interface Deformation {
  /** A field is linear between its vectors, and a B-spline is cubic. */
  type: 'field' | 'bspline';
  /** Along an axis of one vector, the displacement is constant. */
  grid: Grid;
  /** LPS millimetres, three for each point of the grid. */
  vectors: Float32Array;
}

/** Takes x to affine(x + deformation(x)). */
export interface TransformStage {
  deformation?: Deformation;
  affine: Affine;
}

/** A map from points of a fixed image to points of a moving image, as in ITK. */
export interface Transform {
  kind: 'transform';
  /** 2 if it lies in the plane z = 0 and is meant for 2D images, which matters to ITK. */
  dimension: 2 | 3;
  /** A point goes through the first one first. */
  stages: readonly TransformStage[];
}

/** The transform through `stages`, in which an affine that follows another is merged with it. */
export function makeTransform(stages: readonly TransformStage[], dimension: 2 | 3 = 3): Transform {
  const merged: TransformStage[] = [];
  for (const stage of stages) {
    const before = stage.deformation ? undefined : merged.pop();
    merged.push(before ? { ...before, affine: compose(stage.affine, before.affine) } : stage);
  }
  return { kind: 'transform', dimension, stages: merged };
}

/** The matrix of a transform that does not deform. */
export function affineOf({ stages }: Transform): Affine | undefined {
  if (stages.some(({ deformation }) => deformation)) return undefined;
  return stages.reduce((before, { affine }) => compose(affine, before), IDENTITY);
}

/** The four cubic B-splines that are not zero at fraction `t` of a cell. */
export function splineWeights(t: number): number[] {
  const s = 1 - t;
  return [s ** 3, 4 - 3 * t * t * (1 + s), 4 - 3 * s * s * (1 + t), t ** 3].map((w) => w / 6);
}

/** The vectors along one axis that reach `position`, with their weights. */
function tapsAt(type: Deformation['type'], position: number, count: number): [number, number][] {
  if (count === 1) return [[0, 1]];
  const margin = type === 'bspline' ? 1 : -0.5;
  if (position < margin || position >= count - 1 - margin) return [];
  const cell = Math.floor(position);
  const t = position - cell;
  const [first, weights] = type === 'bspline' ? [cell - 1, splineWeights(t)] : [cell, [1 - t, t]];
  return weights.map((weight, tap) => [clamp(first + tap, 0, count - 1), weight]);
}

function displacementAt({ type, grid, vectors }: Deformation, pointMm: Vec3): Vec3 {
  const [width, height] = grid.size;
  const [xs, ys, zs] = applyToPoint(worldToIndex(grid), pointMm).map((position, axis) =>
    tapsAt(type, position, grid.size[axis]),
  );
  const taps = zs.flatMap(([z, wz]) =>
    ys.flatMap(([y, wy]) => xs.map(([x, wx]) => [x + width * (y + height * z), wx * wy * wz])),
  );
  return vec3((axis) => taps.reduce((sum, [at, w]) => sum + w * vectors[3 * at + axis], 0));
}

/** Where a point of the fixed image lies in the moving image. */
export function mapPoint({ stages }: Transform, fixedMm: Vec3): Vec3 {
  return stages.reduce(
    (point, { deformation, affine }) =>
      applyToPoint(affine, deformation ? add(point, displacementAt(deformation, point)) : point),
    fixedMm,
  );
}
