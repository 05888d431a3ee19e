import { add, cross, dot, norm, normalise, scale, vec3, type Vec3 } from '../../core/vec';
import type { Rescale } from '../arrays';
import type { Attributes } from './attributes';
import type { Instance } from './instance';
import { pixelFormatOf, type PixelFormat } from './pixel-format';
import type { Keyword } from './tags';

/** One frame of one file. */
export interface Slice extends Rescale {
  instance: Instance;
  format: PixelFormat;
  frame: number;
  /** The centre of its first pixel. */
  positionMm?: Vec3;
  /** The directions in which the column and the row index grow. */
  axes?: [Vec3, Vec3];
  /** Between columns, then between rows. */
  pixelMm?: [number, number];
  /** The attributes of one of its functional groups. A classic file has them all at its top. */
  group(sequence: Keyword): Attributes;
}

export const normalOf = ([x, y]: [Vec3, Vec3]): Vec3 => normalise(cross(x, y));

const vectorAt = (values: number[], at: number): Vec3 | undefined =>
  values.length >= at + 3 ? vec3((axis) => values[at + axis]) : undefined;

function axesOf(plane: Attributes): Slice['axes'] {
  const cosines = plane.numbers('ImageOrientationPatient');
  const [x, y] = [vectorAt(cosines, 0), vectorAt(cosines, 3)];
  return x && y && norm(cross(x, y)) > 0.5 ? [x, y] : undefined;
}

const SPACING_KEYWORDS = [
  'PixelSpacing',
  'ImagerPixelSpacing',
  'ImagePlanePixelSpacing',
  'NominalScannedPixelSpacing',
] as const;

function pixelSizeOf(measures: Attributes): Slice['pixelMm'] {
  const [row, column = row] =
    SPACING_KEYWORDS.map((keyword) => measures.numbers(keyword)).find(([first]) => first > 0) ?? [];
  return column > 0 ? [column, row] : undefined;
}

/** How far along the normal each frame lies, in a file that gives one position for all. */
function frameOffsets(top: Attributes): (frame: number) => number {
  const offsets = top.numbers('GridFrameOffsetVector');
  const gap = top.number('SpacingBetweenSlices') ?? top.number('SliceThickness') ?? 1;
  if (offsets.length > 1) return (frame) => offsets[frame] - offsets[0];
  return (frame) => (top.number('FrameTime') ? 0 : frame * gap);
}

/** The frames of an image file. */
export function slicesOf(instance: Instance): Slice[] {
  const format = pixelFormatOf(instance);
  const top = instance.attributes;
  const shared = top.item('SharedFunctionalGroupsSequence');
  const perFrame = top.items('PerFrameFunctionalGroupsSequence');
  const detector = top.item('DetectorInformationSequence');
  const offsetOf = frameOffsets(top);

  return Array.from({ length: format.frames }, (_, frame) => {
    const group = (sequence: Keyword, otherwise = top): Attributes =>
      perFrame[frame]?.item(sequence) ?? shared?.item(sequence) ?? otherwise;
    const placed = (top.text('ImagePositionPatient') ? top : detector) ?? top;
    const axes = axesOf(group('PlaneOrientationSequence', placed));
    const plane = group('PlanePositionSequence', placed);
    const stated = vectorAt(plane.numbers('ImagePositionPatient'), 0);
    const offset = plane === placed && frame > 0 ? offsetOf(frame) : 0;
    const values = group('PixelValueTransformationSequence');
    return {
      instance,
      format,
      frame,
      axes,
      positionMm: axes && stated && add(stated, scale(normalOf(axes), offset || 0)),
      pixelMm: pixelSizeOf(group('PixelMeasuresSequence')),
      slope: top.number('DoseGridScaling') || values.number('RescaleSlope') || 1,
      intercept: values.number('RescaleIntercept') ?? 0,
      group,
    };
  });
}

/** Whether two slices have pixels of one kind and size, in parallel planes. */
export function canStack(a: Slice, b: Slice): boolean {
  const sameAxes =
    a.axes && b.axes
      ? a.axes.every((axis, i) => dot(normalise(axis), normalise(b.axes?.[i] ?? axis)) > 1 - 1e-5)
      : a.axes === b.axes;
  const [sizeA, sizeB] = [a, b].map(({ pixelMm = [1, 1] }) => pixelMm);
  const keys = ['columns', 'rows', 'samples', 'photometric'] as const;
  return (
    sameAxes &&
    !a.positionMm === !b.positionMm &&
    sizeA.every((mm, i) => Math.abs(mm / sizeB[i] - 1) < 1e-3) &&
    keys.every((key) => a.format[key] === b.format[key])
  );
}
