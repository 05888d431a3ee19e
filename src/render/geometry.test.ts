import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyToPoint, applyToVector } from '../core/affine';
import { centredGrid, centreOf, cornersOf, worldToIndex } from '../core/grid';
import { dot, norm, normalise, subtract } from '../core/vec';
import { between, obliqueGrids } from '../testing/arbitraries';
import { cameraOf, fitOrbit, pixelToRay, project } from './camera';
import { angleDeg, areaMm2, summarise, voxelsOf } from './measurement';
import { SLICE_VIEWS } from './scene';
import { along, fitCameras, frameOf, pagingOf, sideOf, viewOfFlat } from './slice-plane';
import { middleVoxel, shareSpace } from './space';
import { statisticsOf } from './statistics';

const SIZE = [400, 300];
const check = (...parts) => fc.assert(fc.property(...parts), { seed: 4, numRuns: 60 });

function frameIn(grid, view, alongGrid = undefined, convention = 'radiological') {
  const cameras = fitCameras(grid, alongGrid);
  return frameOf({ cameras, crosshairMm: middleVoxel(grid), convention }, view, SIZE);
}

test('a fitted view holds the whole image, and pixels map back to their points', () => {
  check(obliqueGrids, fc.constantFrom(...SLICE_VIEWS), fc.boolean(), (grid, view, alongGrid) => {
    const frame = frameIn(grid, view, alongGrid);
    for (const corner of cornersOf(grid)) {
      const [x, y, depthMm] = frame.toPixel(corner);
      expect(x > 0 && x < SIZE[0] && y > 0 && y < SIZE[1]).toBe(true);
      const back = along(frame.toWorld(x, y), frame.plane.normal, depthMm);
      expect(norm(subtract(back, corner))).toBeLessThan(1e-9);
    }
  });
});

test('views along an oblique grid page one stored slice at a time, and are never mirrored', () => {
  check(obliqueGrids, (grid) => {
    const planes = SLICE_VIEWS.map((view) => frameIn(grid, view, true).plane);
    for (const { normal } of planes) {
      const { axis, stepMm } = pagingOf(grid, normal);
      applyToVector(worldToIndex(grid), normal).forEach((rate, each) =>
        expect(Math.abs(rate * stepMm)).toBeCloseTo(Number(each === axis), 9),
      );
    }
    expect(dot(planes[0].normal, planes[1].up)).toBeCloseTo(1, 9);
  });
});

test('a 2D image gets the view that faces it', () => {
  check(obliqueGrids, fc.nat(2), (thick, axis) => {
    const grid = { ...thick, size: thick.size.with(axis, 1) };
    const frame = frameIn(grid, viewOfFlat(grid));
    for (const corner of cornersOf(grid)) expect(frame.toPixel(corner)[2]).toBeCloseTo(0, 9);
  });
});

test('the neurological convention swaps left and right only', () => {
  const grid = centredGrid([4, 4, 4], [1, 1, 1]);
  const sides = (convention) =>
    SLICE_VIEWS.map((view) => frameIn(grid, view, false, convention).plane).map(
      ({ right, up }) => sideOf(right) + sideOf(up),
    );
  expect(sides('radiological')).toEqual(['LA', 'LS', 'PS']);
  expect(sides('neurological')).toEqual(['RA', 'RS', 'PS']);
  expect(sideOf(normalise([-1, 2, 0.1]))).toBe('PR');
});

test('a ray passes through the points that project to its pixel', () => {
  check(obliqueGrids, between(-180, 180), between(-90, 90), (grid, azimuthDeg, elevationDeg) => {
    const camera = cameraOf({ orbit: { ...fitOrbit(grid), azimuthDeg, elevationDeg } });
    const ray = applyToPoint(pixelToRay(camera, SIZE), [30, 200, 0]);
    const [x, y] = project(camera, along(camera.eyeMm, ray, 50), SIZE);
    expect(Math.hypot(x - 30.5, y - 200.5)).toBeLessThan(1e-6);
  });
});

test('a region reads each of its voxels once, on any grid', () => {
  check(obliqueGrids, fc.constantFrom('ellipse', 'rectangle'), (small, kind) => {
    const grid = {
      ...small,
      size: [90, 90, 90],
      spacingMm: small.spacingMm.map((mm) => 1 + mm / 5),
    };
    const { right, up, normal } = frameIn(grid, 'axial', true).plane;
    const corner = (sign) => along(along(centreOf(grid), right, 30 * sign), up, 20 * sign);
    const region = { id: 1, kind, pointsMm: [corner(-1), corner(1)], right, up };
    const indices = voxelsOf(region, grid).map((point) => applyToPoint(worldToIndex(grid), point));
    expect(new Set(indices.map((index) => String(index.map(Math.round)))).size).toBe(
      indices.length,
    );
    const voxelArea = grid.spacingMm.reduce((a, b) => a * b) / pagingOf(grid, normal).stepMm;
    expect(Math.abs((indices.length * voxelArea) / areaMm2(region) - 1)).toBeLessThan(0.09);
  });
});

test('angles and region statistics', () => {
  const pointsMm = [
    [2, 0, 0],
    [0, 0, 0],
    [0.5, 0, Math.sqrt(0.75)],
  ];
  expect(angleDeg({ pointsMm })).toBeCloseTo(60, 9);
  const values = summarise(Float32Array.of(10, NaN, 2, 6));
  expect(values).toEqual({ count: 3, mean: 6, deviation: 4, min: 2, max: 10 });
  expect(summarise(Float32Array.of(NaN))).toBeUndefined();
});

test('a finer grid shares a space, and a small box or a distant image does not', () => {
  const grid = centredGrid([50, 50, 50], [4, 4, 4]);
  expect(shareSpace(grid, centredGrid([180, 200, 190], [1, 1, 1]))).toBe(true);
  expect(shareSpace(grid, centredGrid([50, 50, 50], [0.2, 0.2, 0.2]))).toBe(false);
  expect(shareSpace(grid, centredGrid([50, 50, 50], [4, 4, 4], [0, 0, 300]))).toBe(false);
});

test('a mask is told from an image of whole numbers', () => {
  const isDiscrete = (valueAt) =>
    statisticsOf(
      Float32Array.from({ length: 1000 }, (_, i) => valueAt(i)),
      { components: 1 },
    ).discrete;
  expect(isDiscrete((i) => (i < 900 ? 0 : i < 950 ? 4 : 2035))).toBe(true);
  expect(isDiscrete((i) => Math.max(0, i - 750))).toBe(false);
  expect(isDiscrete((i) => (i < 900 ? 0 : 0.5))).toBe(false);
});

test('the automatic window suits CT, sparse and blank images', () => {
  const windowOf = (valueAt, header = {}) =>
    statisticsOf(Float32Array.from({ length: 10_000 }, (_, i) => valueAt(i)).sort(), header).window;
  const ct = (i) => (i < 2000 ? -3024 : i < 5000 ? -1000 : i < 9500 ? 40 : 900);
  expect(windowOf(ct), 'padded, with no unit').toEqual([-160, 240]);
  expect(windowOf(ct, { modality: 'MR' })).toEqual([-3024, 900]);
  expect(windowOf((i) => (i < 5 ? 7 : 0))).toEqual([0, 7]);
  expect(windowOf((i) => (i === 0 ? 1e9 : i % 100))).toEqual([0, 99]);
  expect(windowOf(() => 5)).toEqual([5, 6]);
  expect(statisticsOf(new Float32Array(), {}).window).toEqual([0, 1]);
});
