import { fromColumns } from '../../core/affine';
import type { Grid } from '../../core/grid';
import { warning, type Note } from '../../core/note';
import { dot, norm, scale, subtract, type Vec3 } from '../../core/vec';
import { baseName, naturalOrder } from '../files';
import { placedGrid } from '../placement';
import { normalOf, type Slice } from './slices';

/** The slices of a series, in order. */
export interface Stack {
  /** Along the normal first, then through time. */
  slices: Slice[];
  frames: number;
  frameIntervalS?: number;
  /** Evenly spaced from the first slice to the last, and sheared if the gantry was tilted. */
  grid: Grid;
  /** The first pixel of each slice of one frame, if the files say. */
  positionsMm?: Vec3[];
  notes: Note[];
}

/** Slices that are closer than this lie in one plane. */
const SAME_PLANE_MM = 1e-3;

/** A drift within the plane of less than this share of a pixel is rounding, not tilt. */
const LEAST_DRIFT = 0.1;

export const PLAIN_AXES: [Vec3, Vec3] = [
  [1, 0, 0],
  [0, 1, 0],
];

function clockSeconds(time: string | undefined): number | undefined {
  const [, hours, minutes, seconds] = /^(\d\d):?(\d\d):?([\d.]*)/.exec(time ?? '') ?? [];
  return hours ? 3600 * Number(hours) + 60 * Number(minutes) + Number(seconds) : undefined;
}

/** The clocks that a slice may carry, in seconds, the most telling first. */
function timesOf(slice: Slice): number[] {
  const top = slice.instance.attributes;
  const cardiac = slice.group('CardiacSynchronizationSequence');
  const milliseconds = [
    cardiac.binary('NominalCardiacTriggerDelayTime')[0] ?? top.number('TriggerTime'),
    top.number('FrameReferenceTime'),
    slice.frame * (top.number('FrameTime') ?? 0),
  ];
  return [
    ...milliseconds.map((ms) => (ms ?? 0) / 1000),
    clockSeconds(top.text('AcquisitionTime')) ?? 0,
  ];
}

function timeOrder(slice: Slice): number[] {
  const top = slice.instance.attributes;
  const index = slice.group('FrameContentSequence').binary('TemporalPositionIndex')[0];
  return [
    index ?? top.number('TemporalPositionIdentifier') ?? 0,
    top.number('AcquisitionDate') ?? 0,
    ...timesOf(slice),
    top.number('AcquisitionNumber') ?? 0,
    ...fileOrder(slice),
  ];
}

const fileOrder = ({ instance }: Slice): number[] => [
  instance.attributes.number('InstanceNumber') ?? 0,
];

function sortedBy(slices: readonly Slice[], keysOf: (slice: Slice) => number[]): Slice[] {
  if (slices.length === 1) return [...slices];
  const keyed = slices.map((slice) => ({ slice, keys: keysOf(slice) }));
  keyed.sort(
    (a, b) =>
      a.keys.map((key, i) => key - b.keys[i]).find(Boolean) ??
      (naturalOrder(a.slice.instance.path, b.slice.instance.path) || a.slice.frame - b.slice.frame),
  );
  return keyed.map(({ slice }) => slice);
}

/** Groups slices by their plane, in order along the normal. */
export function byPlane(slices: readonly Slice[]): Slice[][] {
  const normal = normalOf(slices[0].axes ?? PLAIN_AXES);
  const depthOf = ({ positionMm = [0, 0, 0] }: Slice): number => dot(positionMm, normal);
  const planes: Slice[][] = [];
  for (const slice of slices.toSorted((a, b) => depthOf(a) - depthOf(b))) {
    const last = planes.at(-1);
    if (last && depthOf(slice) - depthOf(last[0]) < SAME_PLANE_MM) last.push(slice);
    else planes.push([slice]);
  }
  return planes;
}

function withoutCopies(plane: Slice[]): Slice[] {
  const identity = ({ instance: { attributes, path }, frame }: Slice): string =>
    `${attributes.text('SOPInstanceUID') ?? path} ${attributes.text('InstanceNumber')} ${frame}`;
  return [...new Map(plane.map((slice) => [identity(slice), slice])).values()];
}

/** The gap between slices that a file states, for when positions cannot give it. */
export function statedGapMm(slice: Slice): number | undefined {
  const measures = slice.group('PixelMeasuresSequence');
  const gap = measures.number('SpacingBetweenSlices') || measures.number('SliceThickness');
  return gap ? Math.abs(gap) : undefined;
}

/** The grid of `depth` slices like `first`, from its position to that of `last`. */
export function gridBetween(first: Slice, last: Slice, depth: number): Grid {
  const { axes = PLAIN_AXES, pixelMm = [1, 1], positionMm = [0, 0, 0], format } = first;
  const normal = normalOf(axes);
  let step = scale(normal, statedGapMm(first) ?? 1);
  if (last.positionMm && depth > 1) {
    const span = subtract(last.positionMm, positionMm);
    const straight = scale(normal, dot(span, normal));
    const isTilted = norm(subtract(span, straight)) > LEAST_DRIFT * Math.min(...pixelMm);
    step = scale(isTilted ? span : straight, 1 / (depth - 1));
  }
  const [x, y] = axes.map((axis, i) => scale(axis, pixelMm[i] / norm(axis)));
  return placedGrid([format.columns, format.rows, depth], fromColumns(x, y, step, positionMm));
}

function planesOf(slices: readonly Slice[], asStored: boolean): Slice[][] {
  const [{ positionMm, instance }] = slices;
  if (positionMm) {
    const planes = byPlane(slices).map((plane) => sortedBy(withoutCopies(plane), timeOrder));
    // The frames of one file keep their order, as in ITK, even if they run against the normal.
    const [[first], [last]] = [planes[0], planes[planes.length - 1]];
    return first.instance === last.instance && first.frame > last.frame ? planes.reverse() : planes;
  }
  const ordered = sortedBy(withoutCopies([...slices]), fileOrder);
  const isFilm = instance.attributes.number('FrameTime') && !asStored;
  return isFilm ? [ordered] : ordered.map((slice) => [slice]);
}

/** Sorts slices along their normal. Those that share a plane are taken as points in time. */
export function stackOf(all: readonly Slice[], asStored = false): Stack {
  const planes = planesOf(all, asStored);
  const frames = planes.reduce((least, plane) => Math.min(least, plane.length), Infinity);
  const slices = Array.from({ length: frames }, (_, t) => planes.map((plane) => plane[t])).flat();
  const [first, last] = [slices[0], slices[planes.length - 1]];

  const notes: Note[] = [];
  const surplus = planes.flatMap((plane) => plane.slice(frames));
  if (surplus.length > 0) {
    const example = baseName(surplus[0].instance.path);
    notes.push(
      warning(
        `Some positions have more images than others, so ${surplus.length} were left out, such as ${example}.`,
      ),
    );
  }
  if (!first.pixelMm) notes.push(warning('The files give no pixel size; it is set to 1 mm.'));
  if (!first.positionMm && planes.length > 1) {
    notes.push(warning('The files give no positions, so the images are stacked by their numbers.'));
  }
  const [start, end] = [first, planes[0][frames - 1]].map(timesOf);
  const durationS = end.map((time, i) => time - start[i]).find((seconds) => seconds > 0);
  return {
    slices,
    frames,
    frameIntervalS: durationS && durationS / (frames - 1),
    grid: gridBetween(first, last, planes.length),
    positionsMm:
      first.positionMm && planes.flatMap(([{ positionMm }]) => (positionMm ? [positionMm] : [])),
    notes,
  };
}
