import { Matrix, solve } from 'ml-matrix';
import { InputError } from '../core/errors';

/** A rectangle of one slice of an image, with no interpolation. Pixels outside the region are NaN. */
export interface Patch {
  width: number;
  height: number;
  spacingMm: readonly [number, number];
  values: Float32Array;
}

export interface Pixel {
  xMm: number;
  yMm: number;
  value: number;
}

export interface Curve {
  /** Cycles per mm, ascending from zero. */
  frequencies: number[];
  values: number[];
}

export function pixelsOf({ width, spacingMm, values }: Patch): Pixel[] {
  return Array.from(values, (value, index) => ({
    xMm: (index % width) * spacingMm[0],
    yMm: Math.floor(index / width) * spacingMm[1],
    value,
  })).filter(({ value }) => Number.isFinite(value));
}

export const meanOf = (values: readonly number[]): number =>
  values.reduce((a, b) => a + b, 0) / values.length;

/** The coefficients that best give `targets` from the terms in each of `rows`. */
export const leastSquares = (rows: number[][], targets: number[]): number[] =>
  solve(rows, Matrix.columnVector(targets), true).to1DArray();

/** The mean and the sample standard deviation. */
export function statisticsOf(patch: Patch): { mean: number; deviation: number } {
  const values = [...patch.values].filter(Number.isFinite);
  if (values.length < 2) throw new InputError('The region holds fewer than two voxels.');
  const mean = meanOf(values);
  const squares = values.reduce((sum, value) => sum + (value - mean) ** 2, 0);
  return { mean, deviation: Math.sqrt(squares / (values.length - 1)) };
}
