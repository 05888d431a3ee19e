import { cross, dot, scale, vec3, type Vec3 } from './vec';

/**
 * A 3 × 4 matrix, row by row, that acts on (x, y, z, 1).
 * WGSL reads the same twelve numbers as a `mat3x4f`, applied as `vec4f(point, 1) * matrix`.
 */
export type Affine = readonly number[];

export const IDENTITY: Affine = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0];

export function fromColumns(x: Vec3, y: Vec3, z: Vec3, offset: Vec3): Affine {
  return [0, 1, 2].flatMap((row) => [x[row], y[row], z[row], offset[row]]);
}

export const column = (m: Affine, index: number): Vec3 => vec3((row) => m[4 * row + index]);

const linearRow = (m: Affine, row: number): Vec3 => vec3((index) => m[4 * row + index]);

export const applyToVector = (m: Affine, v: Vec3): Vec3 => vec3((row) => dot(linearRow(m, row), v));

export const applyToPoint = (m: Affine, p: Vec3): Vec3 =>
  vec3((row) => dot(linearRow(m, row), p) + m[4 * row + 3]);

/** The map that applies `inner` first and `outer` second. */
export function compose(outer: Affine, inner: Affine): Affine {
  return outer.map((entry, at) => {
    const index = at % 4;
    const row = at - index;
    const linear =
      outer[row] * inner[index] +
      outer[row + 1] * inner[4 + index] +
      outer[row + 2] * inner[8 + index];
    return index === 3 ? linear + entry : linear;
  });
}

export const determinant = (m: Affine): number =>
  dot(column(m, 0), cross(column(m, 1), column(m, 2)));

export function invert(m: Affine): Affine {
  const factor = 1 / determinant(m);
  return [0, 1, 2].flatMap((index) => {
    const row = scale(cross(column(m, (index + 1) % 3), column(m, (index + 2) % 3)), factor);
    return [...row, -dot(row, column(m, 3))];
  });
}
