import { InputError } from '../core/errors';
import { leastSquares, pixelsOf, type Curve, type Patch } from './patch';

const LEAST_SIDE = 8;
const MOST_SIDE = 64;

/** The patch less its best quadratic surface, with zeros outside the region, and the pixels left. */
function detrended(patch: Patch): { noise: Float32Array; count: number } {
  const { width, height, values } = patch;
  const terms = (index: number): number[] => {
    const [x, y] = [(index % width) / width - 0.5, Math.floor(index / width) / height - 0.5];
    return [1, x, y, x * x, x * y, y * y];
  };
  const inside = [...values.keys()].filter((index) => Number.isFinite(values[index]));
  const trend = leastSquares(
    inside.map(terms),
    inside.map((index) => values[index]),
  );
  const noise = new Float32Array(values.length);
  for (const index of inside) {
    noise[index] = terms(index).reduce((rest, term, i) => rest - term * trend[i], values[index]);
  }
  return { noise, count: inside.length };
}

/** Fourier transforms each row of a square of complex numbers, and writes the results as columns. */
function transformRows(square: Float64Array, side: number): Float64Array {
  const cosines = new Float64Array(side).map((_, i) => Math.cos((2 * Math.PI * i) / side));
  const sines = new Float64Array(side).map((_, i) => Math.sin((2 * Math.PI * i) / side));
  const result = new Float64Array(square.length);
  for (let row = 0; row < side; row++) {
    for (let k = 0; k < side; k++) {
      const to = 2 * (k * side + row);
      for (let n = 0; n < side; n++) {
        const [from, turn] = [2 * (row * side + n), (k * n) % side];
        result[to] += square[from] * cosines[turn] + square[from + 1] * sines[turn];
        result[to + 1] += square[from + 1] * cosines[turn] - square[from] * sines[turn];
      }
    }
  }
  return result;
}

/** The squared transforms of the tiles that cover the noise, added up. */
function tilePower(noise: Float32Array, { width, height }: Patch, side: number): Float64Array {
  const power = new Float64Array(side * side);
  for (let top = 0; top < height; top += side) {
    for (let left = 0; left < width; left += side) {
      const tile = new Float64Array(2 * side * side);
      for (let y = 0; y < Math.min(side, height - top); y++) {
        for (let x = 0; x < Math.min(side, width - left); x++) {
          tile[2 * (y * side + x)] = noise[(top + y) * width + left + x];
        }
      }
      const spectrum = transformRows(transformRows(tile, side), side);
      power.forEach((_, i) => (power[i] += spectrum[2 * i] ** 2 + spectrum[2 * i + 1] ** 2));
    }
  }
  return power;
}

/**
 * The noise power spectrum of a uniform patch, averaged over direction, in the image's unit squared
 * times mm². Its integral over the frequency plane is the variance.
 */
export function noiseSpectrum(patch: Patch): Curve {
  const {
    width,
    height,
    spacingMm: [dx, dy],
  } = patch;
  if (Math.min(width, height) < LEAST_SIDE || pixelsOf(patch).length < LEAST_SIDE ** 2) {
    throw new InputError(
      `A noise spectrum needs a region of at least ${LEAST_SIDE} × ${LEAST_SIDE} voxels.`,
    );
  }
  const longer = Math.max(width, height);
  const side = Math.ceil(longer / Math.ceil(longer / MOST_SIDE));
  const { noise, count } = detrended(patch);

  const ringWidth = 1 / (side * Math.max(dx, dy));
  const rings = Array.from({ length: Math.floor(side / 2) + 1 }, () => ({ sum: 0, members: 0 }));
  const folded = (k: number): number => Math.min(k, side - k) / side;
  tilePower(noise, patch, side).forEach((power, index) => {
    const frequency = Math.hypot(folded(index % side) / dx, folded(Math.floor(index / side)) / dy);
    const ring = rings[Math.round(frequency / ringWidth)];
    if (!ring) return;
    ring.sum += (power * dx * dy) / count;
    ring.members++;
  });
  return {
    frequencies: rings.map((_, ring) => ring * ringWidth),
    values: rings.map(({ sum, members }) => sum / members),
  };
}
