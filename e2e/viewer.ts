import { applyToPoint, invert } from '../src/core/affine';
import { picture, view } from './workbench';

/** Where a point of the world appears in a slice view, in shares of its width and height. */
async function placesIn(locator) {
  const viewToWorld = (await locator.getAttribute('data-view-to-world')).split(',').map(Number);
  return (pointMm) => {
    const [x, y] = applyToPoint(invert(viewToWorld), pointMm);
    return [(1 + x) / 2, (1 - y) / 2];
  };
}

/** Where a point of the world, in LPS millimetres, appears on the page in the view with `title`. */
export async function pixelOf(page, title, pointMm) {
  const [across, down] = (await placesIn(view(page, title)))(pointMm);
  const { x, y, width, height } = await view(page, title).boundingBox();
  return [x + across * width, y + down * height];
}

/** Clicks where the point appears. The click lands in the view's current slice. */
export async function clickAt(page, title, pointMm) {
  await page.mouse.click(...(await pixelOf(page, title, pointMm)));
}

export async function dragThrough(page, title, ...pointsMm) {
  const [first, ...rest] = await Promise.all(pointsMm.map((point) => pixelOf(page, title, point)));
  await page.mouse.move(...first);
  await page.mouse.down();
  for (const pixel of rest) await page.mouse.move(...pixel, { steps: 2 });
  await page.mouse.up();
}

/** Takes a screenshot of a slice view, and returns its red channel as a function of world points. */
export async function greysOf(page, title) {
  const locator = view(page, title);
  const placeOf = await placesIn(locator);
  const { grey } = await picture(locator);
  return (pointMm) => grey(...placeOf(pointMm));
}

export const readout = (page) => page.getByRole('group', { name: 'Position and value' });
