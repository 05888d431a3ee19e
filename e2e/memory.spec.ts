import { angles, exactScan, scanFiles, testGeometry } from '../src/ct/testing/phantom';
import { openPath } from '../src/testing/cli';
import { meanInBall } from '../src/testing/measure';
import {
  activity,
  button,
  expect,
  folderOf,
  pick,
  picture,
  save,
  test,
  view,
  visitEmpty,
} from './workbench';

const choose = (page, name, label) =>
  page.getByRole('combobox', { name, exact: true }).selectOption({ label });

async function setBudget(page, label) {
  await page.locator('.adapter').click();
  await choose(page, 'Memory budget', label);
  await button(page, 'Close').click();
}

test('a job beyond the budget is announced, split, shown reduced and saved whole', async ({
  page,
}) => {
  const geometry = testGeometry({ beam: 'fan', rows: 1, anglesDeg: angles(16, 22.5) });
  await visitEmpty(page);
  await setBudget(page, '32 MiB');
  await pick(page, folderOf(await scanFiles(exactScan(geometry))));
  await expect(activity(page)).toContainText('FDK done');
  const line = page.locator('.memory-line');
  await expect(line).toHaveText(/^Needs about 17 KiB of GPU memory; [\d.]+ MiB is free\.\s*$/);

  await choose(page, 'Method', 'ART');
  const voxel = page.getByRole('textbox', { name: 'Voxel size' });
  await voxel.fill('0.025');
  await voxel.press('Enter');
  await expect(line).toContainText(/2560 × 2560 × 1 voxels.* \d+ × \d+ × 1 voxels would fit/);
  await choose(page, 'Method', 'FDK');
  await expect(line).toContainText(/^Needs about 25 MiB.*It will run in parts/);

  await button(page, 'Run').click();
  const notice = page.getByRole('note');
  await expect(notice).toContainText(/reduced copy of \d+ × \d+ × 1 voxels.*all 2560 × 2560 × 1/, {
    timeout: 60_000,
  });
  await expect
    .poll(async () => (await picture(view(page, 'Axial'))).grey(0.5, 0.5))
    .toBeGreaterThan(30);
  await page.screenshot({ path: '/tmp/shots/size-1.png' });
  const image = await openPath(await save(page, 'MetaImage'));
  expect(image.grid.size).toEqual([2560, 2560, 1]);
  expect(Math.abs(meanInBall(image, [-3, -11, 0], 4) / 0.05 - 1)).toBeLessThan(0.1);

  await page.locator('.adapter').click();
  await page.screenshot({ path: '/tmp/shots/size-2.png' });
  await button(page, 'Close').click();
  await setBudget(page, '256 MiB');
  await expect(notice).toBeHidden();
});
