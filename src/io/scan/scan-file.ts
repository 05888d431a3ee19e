import { z } from 'zod';
import { InputError, messageOf } from '../../core/errors';
import type { ScanGeometry } from '../../core/scan';
import { validate } from '../../core/validate';

const length = z.number().positive();
const extent = z.int().positive();

const schema = z.strictObject({
  version: z.literal(1, 'this release reads version 1'),
  projections: z.string().min(1),
  values: z.enum(['intensity', 'line integral']),
  flat: z.string().min(1).optional(),
  dark: z.string().min(1).optional(),
  airIntensity: z.number().positive().optional(),
  beam: z.enum(['cone', 'fan', 'parallel']),
  views: extent.optional(),
  rows: extent.optional(),
  columns: extent.optional(),
  firstAngleDeg: z.number().optional(),
  angleStepDeg: z.number().optional(),
  anglesDeg: z.array(z.number()).optional(),
  lengthUnit: z.enum(['mm', 'detector pixel']).default('mm'),
  sourceToAxis: length.optional(),
  sourceToDetector: length.optional(),
  pixelPitch: z.union([length, z.tuple([length, length])], 'expected a length or [column, row]'),
  centreColumn: z.number().optional(),
  centreRow: z.number().optional(),
  detectorRollDeg: z.number().default(0),
  notes: z.string().optional(),
});

export type ScanFile = z.output<typeof schema>;

export interface StackSize {
  columns: number;
  rows: number;
  views: number;
}

function checkDistances(file: ScanFile): void {
  for (const key of ['sourceToAxis', 'sourceToDetector'] as const) {
    if (file.beam === 'parallel' && file[key] !== undefined) {
      throw new InputError(`"${key}" has no meaning for a parallel beam; check "beam"`);
    }
    if (file.beam !== 'parallel' && file[key] === undefined) {
      throw new InputError(`"${key}" is missing; a ${file.beam} beam needs it`);
    }
  }
  if ((file.sourceToDetector ?? 0) < (file.sourceToAxis ?? 0)) {
    throw new InputError(
      '"sourceToDetector" is less than "sourceToAxis"; both are measured from the source',
    );
  }
}

function checkAngles({ anglesDeg, firstAngleDeg, angleStepDeg }: ScanFile): void {
  if (anglesDeg && (firstAngleDeg ?? angleStepDeg) !== undefined) {
    throw new InputError('give "anglesDeg", or "firstAngleDeg" and "angleStepDeg", but not both');
  }
  if (!anglesDeg && !angleStepDeg) {
    throw new InputError('"angleStepDeg" is missing or zero, and there is no "anglesDeg"');
  }
}

function checkValues(file: ScanFile): void {
  const key = (['flat', 'dark', 'airIntensity'] as const).find((name) => file[name] !== undefined);
  if (key && file.values === 'line integral') {
    throw new InputError(`"${key}" is for intensities, but "values" is "line integral"`);
  }
}

export function parseScanFile(text: string): ScanFile {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw new InputError(`this is not valid JSON: ${messageOf(error)}`);
  }
  const file = validate(schema, json);
  checkDistances(file);
  checkAngles(file);
  checkValues(file);
  return file;
}

/** The geometry of `file`, with its defaults filled in from the size of the data. */
export function geometryOf(file: ScanFile, size: StackSize): ScanGeometry {
  for (const key of ['views', 'rows', 'columns'] as const) {
    if (file[key] !== undefined && file[key] !== size[key]) {
      throw new InputError(`"${key}" is ${file[key]}, but the projections have ${size[key]}`);
    }
  }
  const { firstAngleDeg = 0, angleStepDeg = 0, pixelPitch } = file;
  const anglesDeg =
    file.anglesDeg ??
    Array.from({ length: size.views }, (_, view) => firstAngleDeg + view * angleStepDeg);
  if (anglesDeg.length !== size.views) {
    throw new InputError(
      `"anglesDeg" lists ${anglesDeg.length} angles, but the projections have ${size.views} views`,
    );
  }
  return {
    beam: file.beam,
    rows: size.rows,
    columns: size.columns,
    anglesDeg,
    lengthUnit: file.lengthUnit,
    sourceToAxis: file.sourceToAxis,
    sourceToDetector: file.sourceToDetector,
    pixelPitch: typeof pixelPitch === 'number' ? [pixelPitch, pixelPitch] : pixelPitch,
    centreColumn: file.centreColumn ?? (size.columns - 1) / 2,
    centreRow: file.centreRow ?? (size.rows - 1) / 2,
    detectorRollDeg: file.detectorRollDeg,
  };
}
