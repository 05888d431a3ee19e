import type { Data } from '../core/data';
import { gridFromAffine } from '../core/grid';
import { rangeOf, sampleTypeOf, type Samples } from '../core/samples';
import type { Scan } from '../core/scan';
import type { Volume } from '../core/volume';
import { rightAngledMap, shearDeg } from './regrid';

export type Summary = Record<string, unknown>;

/** The least, the greatest and the mean of all values that are numbers. */
function statisticsOf(parts: readonly Samples[]): Summary {
  let sum = 0;
  let count = 0;
  let [min, max] = [Infinity, -Infinity];
  for (const values of parts) {
    const [low, high] = rangeOf(values);
    [min, max] = [Math.min(min, low), Math.max(max, high)];
    for (let i = 0; i < values.length; i++) {
      if (Number.isNaN(values[i])) continue;
      sum += values[i];
      count++;
    }
  }
  return { type: sampleTypeOf(parts[0]), min, max, mean: sum / count };
}

/** A DICOM series is given as its slices lie: along their normal, with any tilt stated apart. */
function placementOf({ grid, slicePositionsMm }: Volume): Summary {
  const upright = slicePositionsMm ? gridFromAffine(grid.size, rightAngledMap(grid)) : grid;
  const isSeries = slicePositionsMm !== undefined && slicePositionsMm.length > 1;
  return {
    spacing: upright.spacingMm,
    origin: upright.originMm,
    direction: upright.direction.map((cosine) => cosine + 0),
    ...(isSeries && { shearDeg: shearDeg(grid), slicePositions: slicePositionsMm }),
  };
}

function imageSummary(volume: Volume): Summary {
  const { grid, frames, content, components, modality, unit, frameIntervalS, labels, data } =
    volume;
  return {
    size: frames > 1 ? [...grid.size, frames] : grid.size,
    ...placementOf(volume),
    ...statisticsOf([data]),
    content,
    components,
    modality,
    unit,
    frameIntervalS,
    labels: labels?.map(({ value, name }) => ({ value, name })),
  };
}

function scanSummary({ geometry, views, values }: Scan): Summary {
  return {
    size: [geometry.columns, geometry.rows, geometry.anglesDeg.length],
    ...(views.length > 0 && statisticsOf(views)),
    values,
    geometry,
  };
}

/** The facts that `tomolux info` prints. */
export function summaryOf(data: Data): Summary {
  if (data.kind === 'image') return { kind: data.kind, ...imageSummary(data) };
  if (data.kind === 'scan') return { kind: data.kind, ...scanSummary(data) };
  const holdsSamples = (value: unknown): boolean =>
    ArrayBuffer.isView(value) ||
    (typeof value === 'object' && value !== null && Object.values(value).some(holdsSamples));
  return Object.fromEntries(Object.entries(data).filter(([, value]) => !holdsSamples(value)));
}
