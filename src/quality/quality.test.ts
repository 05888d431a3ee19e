import { expect, test } from 'vitest';
import { plainGrid } from '../core/grid';
import { makeVolume } from '../core/volume';
import { uploadVolume } from '../gpu/volume';
import { testEngine } from '../testing/engine';
import { mean, rmsDifference } from '../testing/measure';
import { edgeMtf } from './mtf';
import { noiseSpectrum } from './noise-spectrum';
import { statisticsOf } from './patch';
import { compareImages } from './similarity';

function gaussianNoise(seed) {
  const uniform = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  return () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
}

function patchOf(side, spacingMm, valueAt) {
  const at = (index, axis) => (index - (side - 1) / 2) * spacingMm[axis];
  const values = new Float32Array(side * side).map((_, i) =>
    valueAt(at(i % side, 0), at(Math.floor(i / side), 1)),
  );
  return { width: side, height: side, spacingMm, values };
}

/** A step under a Gaussian blur, by the midpoint rule. */
function blurredStep(distance, sigma) {
  let sum = 0;
  for (let t = 0.5; t < 100; t++) sum += Math.exp(-(((t / 100) * (distance / sigma)) ** 2) / 2);
  return 0.5 + (sum * distance) / (100 * sigma * Math.sqrt(2 * Math.PI));
}

const expectWithin5Percent = (found, expected) =>
  expect(Math.abs(found / expected - 1)).toBeLessThan(0.05);

const EDGES = {
  slanted: (x, y) => x * Math.cos(0.1) + y * Math.sin(0.1) - 0.3,
  upright: (x) => x - 0.1,
  round: (x, y) => 9 - Math.hypot(x - 0.4, y + 0.2),
};

test.each(
  Object.keys(EDGES).flatMap((edge) => [
    [edge, 0.4],
    [edge, 1.1],
  ]),
)('a noisy %s edge blurred by %s mm has that Gaussian’s MTF', (edge, sigma) => {
  const noise = gaussianNoise(7);
  const patch = patchOf(
    64,
    [0.5, 0.6],
    (x, y) => 40 + 500 * blurredStep(EDGES[edge](x, y), sigma) + 3 * noise(),
  );
  const fallsTo = (level) => Math.sqrt(-Math.log(level) / 2) / (Math.PI * sigma);
  const { mtf50, mtf10 } = edgeMtf(patch);
  expectWithin5Percent(mtf50, fallsTo(0.5));
  expectWithin5Percent(mtf10, fallsTo(0.1));
});

test('a region with no edge is refused', () => {
  expect(() => edgeMtf(patchOf(32, [1, 1], gaussianNoise(1)))).toThrow('one clear edge');
  expect(() => edgeMtf(patchOf(32, [1, 1], () => 1))).toThrow('one clear edge');
});

test('white noise in a round region has its deviation, and a flat spectrum even over a slope', () => {
  const noise = gaussianNoise(3);
  const disc = (slope) =>
    patchOf(150, [0.5, 0.5], (x, y) => (Math.hypot(x, y) < 37 ? slope * x + 12 * noise() : NaN));
  expectWithin5Percent(statisticsOf(disc(0)).deviation, 12);
  const { values, frequencies } = noiseSpectrum(disc(3));
  expect(frequencies.at(-1)).toBeCloseTo(1);
  expectWithin5Percent(mean(values.slice(3, 14)), 12 ** 2 * 0.25);
  expectWithin5Percent(mean(values.slice(14)), 12 ** 2 * 0.25);
});

test('RMSE and SSIM match a float64 reference', async () => {
  const { gpu } = await testEngine({ minimal: true });
  const [width, height, depth] = [19, 11, 3];
  const noise = gaussianNoise(5);
  const b = new Float32Array(width * height * depth).map((_, i) => 1000 + 50 * Math.sin(i / 9));
  const a = b.map((value) => value + 8 * noise());
  const scores = [];
  a.forEach((_, first) => {
    if (first % width > width - 7 || Math.floor(first / width) % height > height - 7) return;
    const [p, q] = [a, b].map((image) =>
      Array.from({ length: 49 }, (_, i) => image[first + (i % 7) + width * Math.floor(i / 7)]),
    );
    const covariance = (u, v) =>
      (mean(u.map((value, i) => value * v[i])) - mean(u) * mean(v)) * (49 / 48);
    const brightness = (2 * mean(p) * mean(q) + 1) / (mean(p) ** 2 + mean(q) ** 2 + 1);
    scores.push(
      (brightness * (2 * covariance(p, q) + 9)) / (covariance(p, p) + covariance(q, q) + 9),
    );
  });

  const [image, reference] = [a, b].map((data) =>
    uploadVolume(gpu, makeVolume(plainGrid([width, height, depth]), data)),
  );
  const { rmse, ssim } = await compareImages(gpu, image, reference, 100);
  expect(rmse).toBeCloseTo(rmsDifference(a, b), 3);
  expect(ssim).toBeCloseTo(mean(scores), 4);
});
