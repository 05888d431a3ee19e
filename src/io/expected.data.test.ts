import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openPath } from '../testing/cli';
import { dataPath } from '../testing/files';
import { largestDifference } from '../testing/measure';
const cases = ['formats', 'volumes', 'registration', 'segmentation']
  .flatMap((f) =>
    Object.entries(JSON.parse(readFileSync(dataPath(`${f}/expected.json`)))).map(([k, e]) => [
      `${f}/${k}`,
      e,
    ]),
  )
  .filter(([k, e]) => e.size && !/dicom/.test(k));
test.each(cases)('%s', async (path, e) => {
  const v = await openPath(dataPath(path));
  expect(v.data.reduce((a, b) => a + b, 0) / v.data.length).toBeCloseTo(e.mean, 3);
  if (e.direction?.length === 9)
    expect(
      largestDifference(
        [...v.grid.direction, ...v.grid.originMm, ...v.grid.spacingMm],
        [...e.direction, ...e.origin, ...e.spacing],
      ),
    ).toBeLessThan(1e-4);
});
