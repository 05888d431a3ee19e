import { expect } from './workbench';

export const lessonPanel = (page) => page.getByRole('region', { name: 'Lesson', exact: true });

/** Waits until the step with this title has been computed. */
export async function settled(page, title) {
  const step = lessonPanel(page).locator('[aria-busy=false]');
  await expect(step.getByRole('heading', { name: title, exact: true })).toBeVisible();
}
