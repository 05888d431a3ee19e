import { InputError } from '../../core/errors';
import type { Grid } from '../../core/grid';
import { bytesOf, sampleTypeOf, type SampleType } from '../../core/samples';
import { vec3 } from '../../core/vec';
import { makeVolume, type Volume } from '../../core/volume';
import { checkedByteLength, inflateExactly, readExactly, samplesFrom } from '../binary';
import { resolvePath, type Source } from '../files';

const ELEMENT_TYPES: Record<SampleType, string> = {
  uint8: 'MET_UCHAR',
  int8: 'MET_CHAR',
  uint16: 'MET_USHORT',
  int16: 'MET_SHORT',
  uint32: 'MET_UINT',
  int32: 'MET_INT',
  float32: 'MET_FLOAT',
  float64: 'MET_DOUBLE',
};

const MAX_HEADER_BYTES = 1 << 16;

type Fields = Map<string, string>;

async function readHeader(blob: Blob): Promise<{ fields: Fields; end: number }> {
  // One character for each byte, so that a place in the text is a place in the file.
  const text = new TextDecoder('latin1').decode(
    await blob.slice(0, MAX_HEADER_BYTES).arrayBuffer(),
  );
  const fields: Fields = new Map();
  for (const line of text.matchAll(/\b(\w+)[ \t]*=(.*)\r?\n?/g)) {
    fields.set(line[1], line[2].trim());
    if (line[1] === 'ElementDataFile') return { fields, end: line.index + line[0].length };
  }
  throw new InputError('this is no MetaImage header: it has no ElementDataFile line');
}

/** The numbers under the first of `keys` that the header has. */
function numbers(fields: Fields, count: number, ...keys: string[]): number[] | undefined {
  const key = keys.find((candidate) => fields.has(candidate));
  if (!key) return undefined;
  const values = fields.get(key)?.split(/\s+/).map(Number) ?? [];
  if (values.length < count || !values.every(Number.isFinite)) {
    throw new InputError(`${key} should be ${count} numbers, and is "${fields.get(key)}"`);
  }
  return values.slice(0, count);
}

const isTrue = (fields: Fields, key: string): boolean => /^[t1]/i.test(fields.get(key) ?? '');

function gridOf(fields: Fields, extents: number[]): Grid {
  const dims = extents.length;
  const spacing = numbers(fields, dims, 'ElementSpacing', 'ElementSize');
  const origin = numbers(fields, dims, 'Offset', 'Position', 'Origin');
  // The file lists one voxel axis after another, which is the transpose of `direction`.
  const axes = numbers(fields, dims * dims, 'TransformMatrix', 'Rotation', 'Orientation');
  const cosine = (row: number, axis: number): number =>
    axes && row < dims && axis < dims ? axes[axis * dims + row] : Number(row === axis);
  return {
    size: vec3((axis) => extents[axis] ?? 1),
    spacingMm: vec3((axis) => spacing?.[axis] ?? 1),
    originMm: vec3((axis) => origin?.[axis] ?? 0),
    direction: [0, 1, 2].flatMap((row) => [0, 1, 2].map((axis) => cosine(row, axis))),
  };
}

async function voxelBlob(source: Source, name: string, headerEnd: number): Promise<Blob> {
  if (name.toUpperCase() === 'LOCAL') return source.blob.slice(headerEnd);
  const blob = await source.files.get(resolvePath(source.path, name));
  if (!blob) throw new InputError(`its data file "${name}" is missing`);
  return blob;
}

export async function readMetaImage(source: Source): Promise<Volume> {
  const { fields, end } = await readHeader(source.blob);
  const [dims] = numbers(fields, 1, 'NDims') ?? [];
  const extents = dims >= 1 && dims <= 4 ? numbers(fields, dims, 'DimSize') : undefined;
  if (!extents) throw new InputError('the header needs NDims, from 1 to 4, and DimSize');
  const types = Object.keys(ELEMENT_TYPES) as SampleType[];
  const type = types.find((name) => ELEMENT_TYPES[name] === fields.get('ElementType'));
  if (!type) throw new InputError(`ElementType ${fields.get('ElementType')} is not supported`);

  const [components] = numbers(fields, 1, 'ElementNumberOfChannels') ?? [1];
  const length = checkedByteLength([...extents, components], type);
  const blob = await voxelBlob(source, fields.get('ElementDataFile') ?? '', end);
  const [skip] = numbers(fields, 1, 'HeaderSize') ?? [0];
  const buffer = isTrue(fields, 'CompressedData')
    ? await inflateExactly(blob, 'deflate', length)
    : await readExactly(blob, skip === -1 ? blob.size - length : skip, length);
  const bigEndian =
    isTrue(fields, 'BinaryDataByteOrderMSB') || isTrue(fields, 'ElementByteOrderMSB');
  return makeVolume(gridOf(fields, extents), samplesFrom(buffer, type, bigEndian), {
    components,
    frames: extents[3] ?? 1,
  });
}

/** The header of `volume`, for voxels that follow it (`LOCAL`) or lie in the file named. */
export function metaImageHeader(volume: Volume, dataFile: string): string {
  const { size, spacingMm, originMm, direction } = volume.grid;
  const axes = [0, 1, 2].flatMap((axis) => [0, 1, 2].map((row) => direction[3 * row + axis]));
  return [
    'ObjectType = Image',
    'NDims = 3',
    'BinaryData = True',
    'BinaryDataByteOrderMSB = False',
    'CompressedData = False',
    `TransformMatrix = ${axes.join(' ')}`,
    `Offset = ${originMm.join(' ')}`,
    `ElementSpacing = ${spacingMm.join(' ')}`,
    `DimSize = ${size.join(' ')}`,
    `ElementNumberOfChannels = ${volume.components}`,
    `ElementType = ${ELEMENT_TYPES[sampleTypeOf(volume.data)]}`,
    `ElementDataFile = ${dataFile}\n`,
  ].join('\n');
}

export function writeMetaImage(volume: Volume): Blob {
  return new Blob([metaImageHeader(volume, 'LOCAL'), bytesOf(volume.data)]);
}
