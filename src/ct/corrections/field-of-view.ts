import { magnificationOf, type ScanGeometry } from '../../core/scan';
import { coverageOf } from '../coverage';
import { uprightGeometry } from '../geometry';

/** A detector whose two sides differ by less than this share of its width counts as centred. */
const CENTRED_SHARE = 0.1;

/** The columns from the axis to the detector's nearer and farther edge. */
export function sideReach({ columns, centreColumn }: ScanGeometry): [near: number, far: number] {
  const sides = [centreColumn + 0.5, columns - 0.5 - centreColumn];
  return [Math.min(...sides), Math.max(...sides)];
}

export const isFullTurn = ({ anglesDeg }: ScanGeometry): boolean =>
  coverageOf(anglesDeg, 360).arcs.length === 0;

export function isOffset(upright: ScanGeometry): boolean {
  const [near, far] = sideReach(upright);
  return far - near > CENTRED_SHARE * upright.columns;
}

/** A detector with no roll, with more columns before its first and after its last. */
export function widened(upright: ScanGeometry, [before, after]: readonly number[]): ScanGeometry {
  const { columns, centreColumn } = upright;
  return { ...upright, columns: columns + before + after, centreColumn: centreColumn + before };
}

/** The columns to add before and after, to make the near side as long as the far one. */
export function mirrorPadding({ columns, centreColumn }: ScanGeometry): number[] {
  const excess = columns - 1 - 2 * centreColumn;
  return [excess, -excess].map((lacking) => Math.max(0, Math.ceil(lacking)));
}

/** The geometry to size a grid by: over a full turn, an offset detector sees as much as a wider one. */
export function fieldGeometry(geometry: ScanGeometry): ScanGeometry {
  const upright = uprightGeometry(geometry);
  const halfFan = isOffset(upright) && sideReach(upright)[0] > 0 && isFullTurn(upright);
  return halfFan ? widened(upright, mirrorPadding(upright)) : geometry;
}

/** The part of space in which every point is measured from all the directions of the scan. */
export function fieldOfView(geometry: ScanGeometry): {
  radiusMm: number;
  /** The lowest and highest z on the axis. */
  heightsMm: number[];
  /** One over the distance from the source to the axis. */
  perDepth: number;
} {
  const upright = uprightGeometry(geometry);
  const { rows, centreRow, pixelPitch, sourceToAxis = Infinity } = upright;
  const [columnMm, rowMm] = pixelPitch.map((pitch) => pitch / magnificationOf(upright));
  const reachMm = sideReach(upright)[isFullTurn(upright) ? 1 : 0] * columnMm;
  return {
    radiusMm: reachMm / Math.hypot(1, reachMm / sourceToAxis),
    heightsMm: [-0.5, rows - 0.5].map((edge) => (edge - centreRow) * rowMm),
    perDepth: 1 / sourceToAxis,
  };
}
