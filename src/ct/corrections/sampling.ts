import type { Scan, ScanGeometry } from '../../core/scan';
import { clamp, radians } from '../../core/vec';

/** At most `most` whole numbers, spread evenly from 0 to below `count`. */
export function spread(count: number, most: number): number[] {
  const length = Math.min(count, most);
  return Array.from({ length }, (_, index) => Math.floor(((index + 0.5) * count) / length));
}

export type Pixel = readonly [column: number, row: number];

/**
 * The detector position that lies `across` columns from the axis and `up` rows along it, where
 * both are counted as if the detector had no roll.
 */
export function detectorPlacer(geometry: ScanGeometry): (across: number, up: number) => Pixel {
  const roll = radians(geometry.detectorRollDeg);
  const [cos, sin] = [Math.cos(roll), Math.sin(roll)];
  const aspect = geometry.pixelPitch[1] / geometry.pixelPitch[0];
  return (across, up) => [
    geometry.centreColumn + across * cos - up * sin * aspect,
    geometry.centreRow + (across * sin) / aspect + up * cos,
  ];
}

/** The line integral at a detector position of a view, or NaN where it has no usable value. */
export type LineReader = (view: number, position: Pixel) => number;

/** Reads line integrals on the host, for estimates that need a small sample of the scan. */
export function lineReader(scan: Scan, air: number): LineReader {
  const { columns, rows } = scan.geometry;
  const { views, flat, dark, values } = scan;
  return (view, [x, y]) => {
    const column = clamp(x, 0, columns - 1);
    const left = clamp(Math.round(y), 0, rows - 1) * columns + Math.floor(column);
    const share = column % 1;
    const at = (image: ArrayLike<number>): number =>
      share === 0 ? image[left] : image[left] + share * (image[left + 1] - image[left]);
    const offset = dark ? at(dark) : 0;
    const line =
      values === 'intensity'
        ? Math.log(((flat ? at(flat) : air) - offset) / (at(views[view]) - offset))
        : at(views[view]);
    return Number.isFinite(line) ? line : NaN;
  };
}
