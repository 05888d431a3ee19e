import { expect, test } from 'vitest';
import { openPath } from '../testing/cli';
import { runMethod, testEngine } from '../testing/engine';
import { dataPath } from '../testing/files';
import { mean } from '../testing/measure';
import { CASES, dice, seedsMm } from './testing/cases';

const engine = await testEngine({ minimal: true });

test('the seeds alone give a mean Dice of 0.78 on the eight baseline cases', async () => {
  const scores = [];
  for (const { scan, values, seeds } of CASES) {
    const [image, reference] = await Promise.all(scan.map((path) => openPath(dataPath(path))));
    const seed = seedsMm(image.grid, seeds);
    const { mask } = await runMethod(engine, 'adaptive', { image }, { seed });
    scores.push(dice(mask, reference, values));
  }
  expect(mean(scores)).toBeGreaterThan(0.78);
}, 240_000);
