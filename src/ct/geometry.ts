import { applyToPoint, type Affine } from '../core/affine';
import { cornersOf, type Grid } from '../core/grid';
import { magnificationOf, type ScanGeometry } from '../core/scan';
import { clamp, radians } from '../core/vec';

/**
 * The matrix that takes a world point to (column · w, row · w, w). The divisor w is the point's
 * depth over that of the axis, or 1 in a parallel beam.
 */
export function projectionMatrix(geometry: ScanGeometry, view: number): Affine {
  const angle = radians(geometry.anglesDeg[view]);
  const roll = radians(geometry.detectorRollDeg);
  const magnification = magnificationOf(geometry);
  const perDepth = 1 / (geometry.sourceToAxis ?? Infinity);

  const across = [Math.cos(angle), -Math.sin(angle), 0, 0];
  const up = [0, 0, 1, 0];
  const w = [Math.sin(angle) * perDepth, Math.cos(angle) * perDepth, 0, 1];
  const pixelRow = (ofAcross: number, ofUp: number, pitch: number, centre: number): number[] =>
    w.map(
      (_, i) => ((ofAcross * across[i] + ofUp * up[i]) * magnification) / pitch + centre * w[i],
    );

  const [columnPitch, rowPitch] = geometry.pixelPitch;
  return [
    ...pixelRow(Math.cos(roll), -Math.sin(roll), columnPitch, geometry.centreColumn),
    ...pixelRow(Math.sin(roll), Math.cos(roll), rowPitch, geometry.centreRow),
    ...w,
  ];
}

export type RowRange = readonly [first: number, last: number];

/** The detector rows that the voxels of `grid` fall on or between, in any view. */
export function rowsSeen(geometry: ScanGeometry, grid: Grid): RowRange {
  const corners = cornersOf(grid);
  const last = geometry.rows - 1;
  let [low, high] = [Infinity, -Infinity];
  for (let view = 0; view < geometry.anglesDeg.length; view++) {
    const matrix = projectionMatrix(geometry, view);
    for (const corner of corners) {
      const [, v, w] = applyToPoint(matrix, corner);
      if (w <= 0) return [0, last];
      low = Math.min(low, v / w);
      high = Math.max(high, v / w);
    }
  }
  return [clamp(Math.floor(low) - 1, 0, last), clamp(Math.ceil(high) + 1, 0, last)];
}

/** The largest angle, in the plane of rotation, between a measured ray and the central one. */
export function halfFanAngle(geometry: ScanGeometry): number {
  const reach = Math.max(geometry.centreColumn, geometry.columns - 1 - geometry.centreColumn);
  return Math.atan((reach * geometry.pixelPitch[0]) / (geometry.sourceToDetector ?? Infinity));
}

/** The smallest detector with no roll that covers the real one, and shares its central pixel. */
export function uprightGeometry(geometry: ScanGeometry): ScanGeometry {
  if (geometry.detectorRollDeg === 0) return geometry;
  const { columns, rows, centreColumn, centreRow, pixelPitch } = geometry;
  const roll = radians(geometry.detectorRollDeg);
  const corners = [0, columns - 1].flatMap((column) =>
    [0, rows - 1].map((row) => {
      const u = (column - centreColumn) * pixelPitch[0];
      const v = (row - centreRow) * pixelPitch[1];
      return [
        centreColumn + (u * Math.cos(roll) + v * Math.sin(roll)) / pixelPitch[0],
        centreRow + (v * Math.cos(roll) - u * Math.sin(roll)) / pixelPitch[1],
      ];
    }),
  );
  const [[left, right], [bottom, top]] = [0, 1].map((axis) => {
    const places = corners.map((corner) => Math.round(corner[axis]));
    return [Math.min(...places), Math.max(...places)];
  });
  return {
    ...geometry,
    columns: right - left + 1,
    rows: top - bottom + 1,
    centreColumn: centreColumn - left,
    centreRow: centreRow - bottom,
    detectorRollDeg: 0,
  };
}
