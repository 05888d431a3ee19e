import { expect, test } from 'vitest';
import { openPath } from '../../testing/cli';
import { runMethod, testEngine } from '../../testing/engine';
import { dataPath } from '../../testing/files';
import { eachVoxel, mean } from '../../testing/measure';

const engine = await testEngine();

/** The RMS distance of the values in the disc from the nearer of air and acrylic, over acrylic's. */
function twoLevelError(image) {
  const values = [];
  eachVoxel(image, (value, [x, y]) => Math.hypot(x, y) < 38 && values.push(value));
  const acrylic = values.toSorted((a, b) => a - b)[Math.round(0.7 * values.length)];
  const distances = values.map((value) => Math.min(Math.abs(value), Math.abs(value - acrylic)));
  return Math.sqrt(mean(distances.map((distance) => distance ** 2))) / acrylic;
}

test('the acrylic disc, with its missing angles, is clearly better with TV than with FDK', async () => {
  const scan = await openPath(dataPath('ct/fan-acrylic-disc'));
  const [fdk, tv] = [
    await runMethod(engine, 'fdk', { scan }, { size: [140, 140, 1] }),
    await runMethod(engine, 'tv', { scan }, { size: [140, 140, 1] }),
  ].map(({ image }) => twoLevelError(image));
  console.log('ERR',fdk, tv);
  expect(tv).toBeLessThan(0.6 * fdk);
}, 120_000);
