import type { Samples } from './samples';

/** A circular scan's geometry. The names are those of the scan file; see docs/scan-file.md. */
export interface ScanGeometry {
  beam: 'cone' | 'fan' | 'parallel';
  rows: number;
  columns: number;
  anglesDeg: readonly number[];
  lengthUnit: 'mm' | 'detector pixel';
  /** Absent for a parallel beam, like `sourceToDetector`. */
  sourceToAxis?: number;
  sourceToDetector?: number;
  pixelPitch: readonly [column: number, row: number];
  centreColumn: number;
  centreRow: number;
  detectorRollDeg: number;
}

/** X-ray projections in host memory. Every image is `rows` × `columns`, with columns fastest. */
export interface Scan {
  kind: 'scan';
  geometry: ScanGeometry;
  values: 'intensity' | 'line integral';
  /** One image for each angle, in the detector's own number type. */
  views: readonly Samples[];
  /** The mean of the frames taken with no object. */
  flat?: Float32Array;
  /** The mean of the frames taken with no beam. */
  dark?: Float32Array;
  airIntensity?: number;
}

/** The size of an object at the axis on the detector, over its true size. */
export function magnificationOf({ sourceToAxis, sourceToDetector }: ScanGeometry): number {
  return sourceToAxis && sourceToDetector ? sourceToDetector / sourceToAxis : 1;
}
