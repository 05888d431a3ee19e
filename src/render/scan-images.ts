import { plainGrid, type Grid } from '../core/grid';
import type { Scan, ScanGeometry } from '../core/scan';
import { makeVolume, type Volume } from '../core/volume';

export type ScanPart = 'projection' | 'sinogram';

/** The world of a scan's images is their pixel indices: the column, then the row or the view. */
export function scanGrid({ columns, rows, anglesDeg }: ScanGeometry, part: ScanPart): Grid {
  return plainGrid([columns, part === 'projection' ? rows : anglesDeg.length, 1]);
}

/** The projection of view `index`, or the sinogram of detector row `index`. */
export function scanImage({ geometry, views }: Scan, part: ScanPart, index: number): Volume {
  const grid = scanGrid(geometry, part);
  if (part === 'projection') return makeVolume(grid, views[Math.min(index, views.length - 1)]);
  const { columns, rows } = geometry;
  const start = Math.min(index, rows - 1) * columns;
  const sinogram = new Float32Array(columns * views.length);
  views.forEach((view, at) => sinogram.set(view.subarray(start, start + columns), at * columns));
  return makeVolume(grid, sinogram);
}
