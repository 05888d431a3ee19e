import { beforeAll, describe, expect, test } from 'vitest';
import { centredGrid } from '../core/grid';
import { norm, subtract } from '../core/vec';
import { uploadVolume } from '../gpu/volume';
import { testEngine } from '../testing/engine';
import { volumeOf } from '../testing/volumes';
import { project } from './camera';
import { fitCameras, frameOf } from './slice-plane';
import { headlessRenderer } from './testing/headless';
import { layerOf, volumePictureOf } from './testing/pictures';

const SIZE = [81, 61];
const grid = centredGrid([41, 33, 27], [1, 1.25, 1.5]);
const otherGrid = centredGrid([15, 15, 15], [2, 2, 2], [1, 0, 0]);
const BALL = { centre: [8, 0, 5], radius: 9 };
const SPOT = [-8, 0, -6];

const within = (point, centre, radius) => norm(subtract(point, centre)) < radius;
/** It falls through a half at the ball's surface. */
const ball = (point) =>
  Math.min(1, Math.max(0, 0.5 + (BALL.radius - norm(subtract(point, BALL.centre))) / 4));

const VOLUMES = {
  image: volumeOf(grid, ball),
  ramp: volumeOf(grid, ([x, , z]) => x + 2 * z),
  shifted: volumeOf(otherGrid, ([x, , z]) => x + 2 * z + 10),
  spot: volumeOf(otherGrid, (point) => Number(within(point, SPOT, 5))),
  labels: volumeOf(otherGrid, (point) => 3 * Number(within(point, SPOT, 6)), {
    content: 'labels',
    labels: [{ value: 3, name: 'spot', colour: [0, 200, 0] }],
  }),
};

describe.each([
  ['with hardware filtering', {}],
  ['on a minimal device', { minimal: true }],
])('%s', (_, options) => {
  let engine;
  let renderer;
  beforeAll(async () => {
    engine = await testEngine(options);
    const uploads = Object.entries(VOLUMES).map(([id, data]) => [
      id,
      uploadVolume(engine.gpu, data),
    ]);
    renderer = await headlessRenderer(engine.gpu, Object.fromEntries(uploads));
  });

  async function capture(picture, toPixel) {
    const pixels = await renderer.capture(picture, SIZE);
    await engine.gpu.finish();
    const at = (x, y) => [...pixels.subarray(4 * (y * SIZE[0] + x)).slice(0, 3)];
    return Object.assign((point) => at(...toPixel(point).map(Math.floor)), { at, pixels });
  }

  const scene = { cameras: fitCameras(grid), crosshairMm: [0, 0, 0], convention: 'radiological' };
  const frames = { axial: frameOf(scene, 'axial', SIZE), coronal: frameOf(scene, 'coronal', SIZE) };

  function slice(layers, changes = {}, frame = frames.coronal) {
    const plain = { blend: 'fusion', swipe: 0.5, differenceGain: 1, sampling: 'linear' };
    const slab = { mode: 'none', thicknessMm: 1 };
    const picture = { kind: 'slice', layers, viewToWorld: frame.viewToWorld, slab, ...plain };
    return capture({ ...picture, ...changes }, frame.toPixel);
  }

  function volume(changes) {
    const picture = volumePictureOf(grid, changes);
    return capture(picture, (point) => project(picture.camera, point, SIZE));
  }

  const ramp = layerOf('ramp', { window: [-60, 60] });

  test('a slice interpolates a ramp to the exact greys', async () => {
    const { at } = await slice([ramp]);
    for (let y = 3; y < 58; y += 5) {
      for (let x = 13; x < 68; x += 5) {
        const [px, , pz] = frames.coronal.toWorld(x + 0.5, y + 0.5);
        expect(Math.abs(at(x, y)[0] - (255 * (px + 2 * pz + 60)) / 120)).toBeLessThan(0.52);
      }
    }
    expect(at(2, 30), 'outside the image').toEqual([0, 0, 0]);
  });

  test('a slab gives the mean or the maximum of the slices in it', async () => {
    const slab = (mode) => slice([ramp], { slab: { mode, thicknessMm: 7.5 } }, frames.axial);
    expect((await slab('mean'))([0, 0, 0])[0]).toBeCloseTo(127.5, -0.1);
    expect((await slab('maximum'))([0, 0, 0])[0]).toBe(Math.round((255 * 66) / 120));
  });

  test('a second image on another grid meets the first in world space', async () => {
    const layers = [ramp, layerOf('shifted', { window: [-60, 60], opacity: 0.4 })];
    const plain = await slice([ramp]);
    const rise = (picture, point) => picture(point)[0] - plain(point)[0];
    const step = (255 * 10) / 120;

    const fused = await slice(layers);
    expect(Math.abs(rise(fused, [5, 0, 5]) - 0.4 * step)).toBeLessThan(1.5);
    expect(rise(fused, [-18, 0, 5]), 'outside the second image').toBe(0);

    const swiped = await slice(layers, { blend: 'swipe' });
    expect(rise(swiped, [-5, 0, 0])).toBe(0);
    expect(Math.abs(rise(swiped, [5, 0, 0]) - step)).toBeLessThan(1);

    const checked = await slice(layers, { blend: 'checkerboard' });
    expect([-2, 2].map((x) => rise(checked, [x, 0, 2]) > 10)).toEqual([false, true]);

    const [red, green] = (await slice(layers, { blend: 'tint' }))([5, 0, 5]);
    expect(red).toBe(plain([5, 0, 5])[0]);
    expect(Math.abs(green - red - step)).toBeLessThan(1);

    // A difference of a twelfth of the window, three times over, is half way up the warm side.
    const difference = await slice(layers, { blend: 'difference', differenceGain: 3 });
    for (const point of [SPOT, [5, 0, 5]]) expect(difference(point)[0]).toBeCloseTo(0xe8, -1);
  });

  test('labels are filled, outlined or hidden', async () => {
    const labelled = (look) => slice([layerOf('image'), layerOf('labels', look)]);
    expect((await labelled({ opacity: 0.5 }))(SPOT)).toEqual([0, 100, 0]);
    const outlined = await labelled({ labelStyle: 'outline' });
    expect(outlined(SPOT)).toEqual([0, 0, 0]);
    expect(outlined.pixels).toContain(200);
    expect((await labelled({ hiddenLabels: [3] }))(SPOT)).toEqual([0, 0, 0]);
  });

  test.each(['shaded', 'surface', 'maximum'])('%s shows the ball at its size', async (mode) => {
    const picture = await volume({ mode });
    const { camera } = volumePictureOf(grid);
    const [x0, y0] = project(camera, BALL.centre, SIZE);
    const [x1] = project(camera, [BALL.centre[0] + BALL.radius, 0, BALL.centre[2]], SIZE);
    const covered = picture.pixels.filter((value, at) => at % 4 === 0 && value > 10).length;
    expect(Math.sqrt(covered / Math.PI) / (x1 - x0)).toBeCloseTo(1, 1);
    expect(x0, 'the patient’s left is on the right').toBeGreaterThan(SIZE[0] / 2);
    expect(y0).toBeLessThan(SIZE[1] / 2);
    expect(picture(BALL.centre)[0]).toBeGreaterThan(180);
  });

  test('a radiograph follows Beer’s law', async () => {
    const diagonalMm = Math.hypot(41, 33 * 1.25, 27 * 1.5);
    const absorbed = 1 - Math.exp((-2.4 * 3 * 2 * BALL.radius) / diagonalMm);
    const picture = await volume({ mode: 'radiograph', exposure: 3 });
    expect(Math.abs(picture(BALL.centre)[0] - 255 * absorbed ** 2)).toBeLessThan(3);
  });

  test('a cut removes one side', async () => {
    const picture = await volume({ cuts: [[-1, 0, 0, 8]] });
    expect(picture([4, 0, 5])[0]).toBeGreaterThan(100);
    expect(picture([13, 0, 5])).toEqual([0, 0, 0]);
  });

  test('labels and a second image are drawn with the first', async () => {
    const labelled = await volume({ labels: layerOf('labels') });
    const [red, green] = labelled(SPOT);
    expect(green - red).toBeGreaterThan(120);
    expect(labelled(BALL.centre)[0]).toBeGreaterThan(180);

    const fused = await volume({ second: layerOf('spot', { colourMap: 'spectrum' }) });
    expect(fused(SPOT)[0] - fused(SPOT)[2]).toBeGreaterThan(40);
    expect(fused(BALL.centre)[2]).toBeGreaterThan(180);
  });
});
