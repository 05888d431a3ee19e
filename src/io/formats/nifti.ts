import { NIFTI1, NIFTI2 } from 'nifti-reader-js';
import { applyToPoint, fromColumns, type Affine } from '../../core/affine';
import { InputError } from '../../core/errors';
import type { Grid } from '../../core/grid';
import { warning } from '../../core/note';
import type { Samples } from '../../core/samples';
import { norm, scale, subtract, vec3 } from '../../core/vec';
import type { ImageHeader, Volume } from '../../core/volume';
import { permuteAxes, productOf, rescaled } from '../arrays';
import { inflateUpTo, isGzip, readStart } from '../binary';
import { channelVolume } from '../channels';
import { baseName, type Source } from '../files';
import type { ReadOptions } from '../importer';
import { flipRasLps, placedGrid } from '../placement';
import { typeCalled } from '../stored-types';
import { readVoxels } from '../voxels';
import { COLOUR_TYPES, DATA_TYPES, HEADER_BYTES, INTENT } from './nifti-codes';

type Header = NIFTI1 | NIFTI2;

const gzipped = async (blob: Blob): Promise<boolean> => isGzip(await readStart(blob, 4));

async function readHeader(blob: Blob): Promise<Header> {
  const plain = (await gzipped(blob)) ? await inflateUpTo(blob, 'gzip', HEADER_BYTES.two) : blob;
  const { buffer } = await readStart(plain, HEADER_BYTES.two);
  const view = new DataView(buffer);
  const stated = buffer.byteLength < 4 ? [] : [view.getInt32(0, true), view.getInt32(0, false)];
  const length = Object.values(HEADER_BYTES).find((bytes) => stated.includes(bytes));
  if (!length)
    throw new InputError('this is no NIfTI file: it does not start with its header size');
  if (buffer.byteLength < length) throw new InputError('the file is cut short within its header');
  const header = length === HEADER_BYTES.one ? new NIFTI1() : new NIFTI2();
  header.readHeader(buffer.slice(0, length));
  return header;
}

/** The other file of a `.hdr` and `.img` pair. Either may be compressed. */
async function partner({ files, path }: Source, extension: string): Promise<Blob> {
  const stem = path.replace(/\.\w+(\.gz)?$/i, '');
  for (const ending of [extension, `${extension}.gz`].flatMap((e) => [e, e.toUpperCase()])) {
    const blob = await files.get(stem + ending);
    if (blob) return blob;
  }
  const role = extension === '.img' ? 'data' : 'header';
  throw new InputError(`its ${role} file "${baseName(stem)}${extension}" is missing`);
}

const spacingOf = (header: Header, axis: number): number => Math.abs(header.pixDims[axis + 1]) || 1;

function qformOf(header: Header): Affine {
  const parts = [header.quatern_b, header.quatern_c, header.quatern_d];
  const length = Math.hypot(...parts);
  // Single precision cannot tell a half turn from one that is nearly so.
  const halfTurn = 1 - length ** 2 < 1e-7;
  const a = halfTurn ? 0 : Math.sqrt(1 - length ** 2);
  const [b, c, d] = parts.map((part) => (halfTurn ? part / length : part));
  const [x, y, z] = vec3((axis) => spacingOf(header, axis));
  return fromColumns(
    scale([a * a + b * b - c * c - d * d, 2 * (b * c + a * d), 2 * (b * d - a * c)], x),
    scale([2 * (b * c - a * d), a * a + c * c - b * b - d * d, 2 * (c * d + a * b)], y),
    scale(
      [2 * (b * d + a * c), 2 * (c * d - a * b), a * a + d * d - b * b - c * c],
      header.pixDims[0] < 0 ? -z : z,
    ),
    [header.qoffset_x, header.qoffset_y, header.qoffset_z],
  );
}

function gridOf(header: Header, extents: number[], { onNote }: ReadOptions): Grid {
  const isAnalyze = !/^n[+i][12]/.test(header.magic);
  const sform = !isAnalyze && header.sform_code > 0 ? storedSform(header) : undefined;
  const qform = !isAnalyze && header.qform_code > 0 ? qformOf(header) : undefined;
  const toRas = sform ?? qform;
  const corner = vec3((axis) => extents[axis]);
  if (sform && qform) {
    const apart = norm(subtract(applyToPoint(sform, corner), applyToPoint(qform, corner)));
    if (apart > spacingOf(header, 0)) {
      onNote?.(warning('The sform and the qform place this image differently; the sform is used.'));
    }
  }
  if (!toRas) onNote?.(warning('The header gives no orientation, so left and right are unknown.'));
  const [x, y, z] = vec3((axis) => spacingOf(header, axis));
  const toLps = toRas ? flipRasLps(toRas) : [x, 0, 0, 0, 0, y, 0, 0, 0, 0, z, 0];
  const mm = isAnalyze ? 1 : ([1, 1000, 1, 1e-3][header.xyzt_units & 7] ?? 1);
  return placedGrid(
    extents,
    toLps.map((value) => value * mm),
  );
}

const storedSform = (header: Header): Affine => header.affine.slice(0, 3).flat();

function describe(header: Header, frames: number): Partial<ImageHeader> {
  const seconds = [1, 1, 1e-3, 1e-6][header.xyzt_units >> 3];
  const described: Partial<ImageHeader> = {};
  if (frames > 1 && header.pixDims[4] * seconds > 0) {
    described.frameIntervalS = header.pixDims[4] * seconds;
  }
  if (header.cal_max > header.cal_min) described.window = [header.cal_min, header.cal_max];
  if (header.intent_code === INTENT.label) described.content = 'labels';
  if (header.intent_code === INTENT.colour) described.content = 'colour';
  if ([INTENT.vector, INTENT.displacement].includes(header.intent_code) && header.dims[5] > 1) {
    described.content = 'vectors';
  }
  return described;
}

function displacementsToLps(vectors: Samples): void {
  for (let at = 0; at < vectors.length; at += 3) {
    vectors[at] = -vectors[at];
    vectors[at + 1] = -vectors[at + 1];
  }
}

/** Reads NIfTI-1, NIfTI-2 and Analyze 7.5, from one file or from either file of a pair. */
export async function readNifti(source: Source, options: ReadOptions): Promise<Volume> {
  const isData = /\.img(\.gz)?$/i.test(source.path);
  const header = await readHeader(isData ? await partner(source, '.hdr') : source.blob);
  const isSingle = header.magic.startsWith('n+') && !/\.(hdr|img)(\.gz)?$/i.test(source.path);
  const blob = isSingle || isData ? source.blob : await partner(source, '.img');

  const [rank, ...stated] = header.dims;
  if (!(rank >= 1 && rank <= 7)) throw new InputError(`the header gives ${rank} dimensions`);
  const extents = stated.map((extent, axis) => (axis < rank ? extent : 1));
  const colours = COLOUR_TYPES[header.datatypeCode];
  const type = colours ? 'uint8' : typeCalled(DATA_TYPES, header.datatypeCode);
  if (!type) throw new InputError(`NIfTI data type ${header.datatypeCode} is not supported`);
  const grid = gridOf(header, extents, options);
  const stored = await readVoxels(
    [blob],
    {
      extents: [...extents.slice(0, rank), ...(colours ? [colours] : [])],
      type,
      bigEndian: !header.littleEndian,
      encoding: (await gzipped(blob)) ? 'gzip' : 'raw',
      skip: isSingle ? Math.max(header.vox_offset, HEADER_BYTES.one + 4) : header.vox_offset,
    },
    options,
  );

  const described = describe(header, extents[3]);
  if (colours) return channelVolume(grid, stored, colours, { ...described, content: 'colour' });
  const { scl_slope: slope, scl_inter: intercept } = header;
  const values =
    slope && Number.isFinite(slope)
      ? rescaled(stored, { slope, intercept: intercept || 0 })
      : stored;
  // The components of a vector lie one whole volume after another.
  const channels = described.content === 'labels' ? 1 : productOf(extents.slice(4));
  const data = permuteAxes(values, [values.length / channels, channels], [1, 0]);
  const volume = channelVolume(grid, data, channels, described);
  if (volume.content === 'vectors' && header.intent_code === INTENT.displacement) {
    displacementsToLps(volume.data);
  }
  return volume;
}
