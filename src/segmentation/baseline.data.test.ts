import { expect, test } from 'vitest';
import { openPath } from '../testing/cli';
import { runMethod, testEngine } from '../testing/engine';
import { dataPath } from '../testing/files';
import { mean } from '../testing/measure';
import { CASES, dice, HELD_OUT, seedsMm } from './testing/cases';

const engine = await testEngine({ minimal: true });

async function score({ name, scan, values, seeds }, method = 'adaptive', params = {}) {
  const [image, reference] = await Promise.all(scan.map((path) => openPath(dataPath(path))));
  const seed = seedsMm(image.grid, seeds);
  const { mask, job } = await runMethod(engine, method, { image }, { seed, ...params });
  expect(job.report.converged).toBe(true);
  console.log(
    name,
    method,
    dice(mask, reference, values).toFixed(3),
    job.report.iterations,
    job.seconds.toFixed(1),
  );
  return dice(mask, reference, values);
}

test('the eight baseline cases reach a mean Dice of 0.78 from their seeds, and 0.84 tuned', async () => {
  const [byDefault, tuned] = [[], []];
  for (const each of CASES) {
    byDefault.push(await score(each));
    tuned.push(each.tuned ? await score(each, ...each.tuned) : byDefault.at(-1));
  }
  expect(mean(byDefault)).toBeGreaterThan(0.78);
  expect(mean(tuned)).toBeGreaterThan(0.84);
}, 400_000);

test.each(HELD_OUT)('the default finds the $name', async (each) => {
  expect(await score(each)).toBeGreaterThan(0.75);
});
