import { applyToPoint, column } from '../../core/affine';
import { InputError } from '../../core/errors';
import { formatNumber } from '../../core/format';
import { indexToWorld } from '../../core/grid';
import { info, type Note } from '../../core/note';
import { rangeOf, type Samples } from '../../core/samples';
import { norm, normalise } from '../../core/vec';
import type { Volume } from '../../core/volume';
import { integerTypeFor, isFloat } from '../arrays';
import { rightAngledMap } from '../regrid';
import { decimal, derivedSeries, dicomFile, type DicomObject } from './derived';
import { UNITS } from './image';

const STORAGE = '1.2.840.10008.5.1.4.1.1';

const INT16_MAX = 2 ** 15 - 1;

/** How true values become the stored integers. */
interface Storage {
  slope: number;
  Words: typeof Uint8Array | typeof Int16Array | typeof Uint16Array;
}

function storageFor({ data, content }: Volume): Storage {
  const [low, high] = rangeOf(data);
  if (content === 'colour') return { Words: Uint8Array, slope: high > 255 ? high / 255 : 1 };
  if (!Number.isFinite(high - low)) throw new InputError('DICOM cannot hold infinite values');
  if (!isFloat(data) || data.every(Number.isInteger)) {
    const type = integerTypeFor(low, high);
    if (type === 'uint8' || type === 'int16') return { Words: Int16Array, slope: 1 };
    if (type === 'uint16') return { Words: Uint16Array, slope: 1 };
  }
  // With no intercept zero stays zero, as PET requires.
  const slope = Number(decimal((Math.max(-low, high) || 1) / INT16_MAX));
  return { Words: Int16Array, slope };
}

const dicomUnit = ({ unit }: Volume): string | undefined =>
  Object.keys(UNITS).find((code) => unit && UNITS[code] === unit);

/** The storage class, and what it requires. CT's is the one for any grey volume, as all readers place it. */
function classAttributes(volume: Volume): DicomObject {
  const { content, modality, unit, grid, frames } = volume;
  const ImageType = ['DERIVED', 'SECONDARY', 'AXIAL'];
  if (content === 'colour') {
    return {
      SOPClassUID: `${STORAGE}.7`,
      Modality: 'OT',
      ConversionType: 'WSD',
      PatientOrientation: '',
      ImageType,
    };
  }
  if (modality === 'MR') {
    const sequence = {
      ScanningSequence: 'RM',
      SequenceVariant: 'NONE',
      ScanOptions: '',
      MRAcquisitionType: '',
    };
    const timing = { RepetitionTime: '', EchoTime: '', EchoTrainLength: '' };
    return { SOPClassUID: `${STORAGE}.4`, Modality: 'MR', ImageType, ...sequence, ...timing };
  }
  if (modality === 'PT') {
    return {
      SOPClassUID: `${STORAGE}.128`,
      Modality: 'PT',
      ImageType: ['DERIVED', 'PRIMARY'],
      Units: dicomUnit(volume) ?? 'NONE',
      SeriesType: [frames > 1 ? 'DYNAMIC' : 'STATIC', 'IMAGE'],
      CountsSource: 'EMISSION',
      DecayCorrection: 'NONE',
      NumberOfSlices: grid.size[2],
    };
  }
  return {
    SOPClassUID: `${STORAGE}.2`,
    Modality: modality === 'CT' || unit === 'HU' || unit === '/mm' ? 'CT' : 'OT',
    ImageType,
    RescaleType: dicomUnit(volume) ?? 'US',
    KVP: '',
  };
}

function pixelAttributes(volume: Volume, { Words, slope }: Storage): DicomObject {
  const { grid, components, inverted } = volume;
  const bits = 8 * Words.BYTES_PER_ELEMENT;
  const [low, high] = volume.window ?? rangeOf(volume.data);
  const grey = {
    PhotometricInterpretation: inverted ? 'MONOCHROME1' : 'MONOCHROME2',
    RescaleSlope: decimal(slope),
    RescaleIntercept: '0',
    WindowCenter: decimal((low + high) / 2),
    WindowWidth: decimal(high - low || 1),
  };
  return {
    Columns: grid.size[0],
    Rows: grid.size[1],
    SamplesPerPixel: components,
    BitsAllocated: bits,
    BitsStored: bits,
    HighBit: bits - 1,
    PixelRepresentation: Number(Words === Int16Array),
    ...(components === 1 ? grey : { PhotometricInterpretation: 'RGB', PlanarConfiguration: 0 }),
  };
}

function storedWords(values: Samples, { Words, slope }: Storage): ArrayBuffer {
  const words = new Words(values.length);
  for (let i = 0; i < words.length; i++) words[i] = Math.round(values[i] / slope);
  return words.buffer;
}

/** A file for each slice of a volume whose rows and columns are at right angles. */
export function writeDicomSeries(
  volume: Volume,
  description: string,
): { slices: Blob[]; notes: Note[] } {
  const { grid, frames, components, frameIntervalS = 1 } = volume;
  const [columns, rows, depth] = grid.size;
  if (volume.content === 'vectors') throw new InputError('a DICOM series cannot hold vectors');
  if (Math.max(columns, rows) >= 2 ** 16)
    throw new InputError('a DICOM slice is at most 65535 pixels wide');
  const toWorld = indexToWorld(grid);
  const storage = storageFor(volume);
  const gap = decimal(norm(column(rightAngledMap(grid), 2)));
  const series = {
    ...derivedSeries(volume, description),
    ...classAttributes(volume),
    ...pixelAttributes(volume, storage),
    ImageOrientationPatient: [0, 1]
      .flatMap((axis) => normalise(column(toWorld, axis)))
      .map(decimal),
    PixelSpacing: [grid.spacingMm[1], grid.spacingMm[0]].map(decimal),
    SliceThickness: gap,
    SpacingBetweenSlices: gap,
  };
  const length = columns * rows * components;
  const slices = Array.from({ length: depth * frames }, (_, index) => {
    const frame = Math.floor(index / depth);
    const time = {
      TemporalPositionIdentifier: frame + 1,
      TriggerTime: decimal(1000 * frame * frameIntervalS),
    };
    return dicomFile({
      ...series,
      ...(frames > 1 && time),
      InstanceNumber: index + 1,
      AcquisitionNumber: frame + 1,
      ImagePositionPatient: applyToPoint(toWorld, [0, 0, index % depth]).map(decimal),
      PixelData: storedWords(volume.data.subarray(index * length, (index + 1) * length), storage),
    });
  });
  const step = formatNumber(storage.slope, 3);
  const rounded = info(`DICOM stores integers, so the values were rounded to steps of ${step}.`);
  return { slices, notes: storage.slope === 1 ? [] : [rounded] };
}
