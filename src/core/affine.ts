import { cross, dot, scale, vec3, type Vec3 } from './vec';

/**
 * A 3 × 4 matrix, row by row, that acts on (x, y, z, 1).
 * WGSL reads the same twelve numbers as a `mat3x4f`, applied as `vec4f(point, 1) * matrix`.
 */
export type Affine = readonly number[];

export const IDENTITY: Affine = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0];

export function fromColumns(x: Vec3, y: Vec3, z: Vec3, offset: Vec3): Affine {
  return [x[0], y[0], z[0], offset[0], x[1], y[1], z[1], offset[1], x[2], y[2], z[2], offset[2]];
}

export const column = (m: Affine, index: number): Vec3 => [m[index], m[4 + index], m[8 + index]];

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
  const [x, y, z, offset] = [column(m, 0), column(m, 1), column(m, 2), column(m, 3)];
  const factor = 1 / dot(x, cross(y, z));
  const a = scale(cross(y, z), factor);
  const b = scale(cross(z, x), factor);
  const c = scale(cross(x, y), factor);
  const shift: Vec3 = [-dot(a, offset), -dot(b, offset), -dot(c, offset)];
  return fromColumns([a[0], b[0], c[0]], [a[1], b[1], c[1]], [a[2], b[2], c[2]], shift);
}
