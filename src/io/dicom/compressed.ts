import { InputError } from '../../core/errors';
import type { Samples } from '../../core/samples';
import { samplesFrom } from '../binary';
import { htj2kDecoder, jpeg2000Decoder, jpegLsDecoder } from '../codecs/decoders';
import { decodeJpeg } from '../codecs/jpeg';
import { uint16At } from '../codecs/jpeg-segments';
import { decodeRle } from '../codecs/rle';
import type { Picture } from '../codecs/wasm';
import { ITEM_HEADER_BYTES, type PixelFormat } from './pixel-format';

const ITEM = 0xe000fffe;
const RLE = '1.2.840.10008.1.2.5';
const JPEG_FAMILY = '1.2.840.10008.1.2.4.';

/** The first bytes of JPEG and of JPEG 2000. */
const START_MARKERS = [0xffd8, 0xff4f];

/** Tells a JPEG decoder that the components are red, green and blue already. */
const ADOBE_RGB_MARKER = [0xff, 0xee, 0, 14, 65, 100, 111, 98, 101, 0, 100, 0, 0, 0, 0, 0];

function itemsOf(buffer: ArrayBuffer): Uint8Array<ArrayBuffer>[] {
  const view = new DataView(buffer);
  const items = [];
  let at = 0;
  while (at + ITEM_HEADER_BYTES <= view.byteLength && view.getUint32(at, true) === ITEM) {
    const length = view.getUint32(at + 4, true);
    at += ITEM_HEADER_BYTES + length;
    if (at > view.byteLength) throw new InputError('the file is cut short within its pixel data');
    items.push(new Uint8Array(buffer, at - length, length));
  }
  return items;
}

/** The fragments of each frame. The first item, a table of where frames start, may be empty. */
export async function fragmentsByFrame({ blob, frames }: PixelFormat): Promise<BlobPart[][]> {
  const [table, ...fragments] = itemsOf(await blob.arrayBuffer());
  const starts = new Set(table?.length % 4 === 0 ? new Uint32Array(table.slice().buffer) : []);
  const opensFrame = (fragment: Uint8Array): boolean =>
    starts.size > 0
      ? starts.has(fragment.byteOffset - fragments[0].byteOffset)
      : START_MARKERS.includes(uint16At(fragment, 0));
  const grouped: BlobPart[][] = [];
  for (const fragment of fragments) {
    const isNew = fragments.length === frames || (frames > 1 && opensFrame(fragment));
    if (isNew || grouped.length === 0) grouped.push([]);
    grouped[grouped.length - 1].push(fragment);
  }
  if (grouped.length < frames) {
    throw new InputError(`the file is cut short: it holds ${grouped.length} of ${frames} frames`);
  }
  return grouped;
}

/** Stored words with components fastest, and the colour space that they are in. */
export interface StoredFrame {
  words: Samples;
  photometric: string;
}

async function decodePicture(
  parts: BlobPart[],
  syntax: string,
  { photometric }: PixelFormat,
): Promise<Picture & { photometric: string }> {
  const process = syntax.startsWith(JPEG_FAMILY) ? Number(syntax.slice(JPEG_FAMILY.length)) : 0;
  let blob = new Blob(parts);
  if (process === 50 && photometric === 'RGB') {
    blob = new Blob([blob.slice(0, 2), Uint8Array.from(ADOBE_RGB_MARKER), blob.slice(2)]);
  }
  const bytes = new Uint8Array(await blob.arrayBuffer());
  if (process >= 50 && process <= 70) {
    const picture = await decodeJpeg(bytes);
    const isConverted = !picture.lossless && photometric.startsWith('YBR');
    return { ...picture, photometric: isConverted ? 'RGB' : photometric };
  }
  // JPEG 2000 undoes its own colour transforms.
  const decoded = /^YBR_[IR]CT/.test(photometric) ? 'RGB' : photometric;
  if (process === 80 || process === 81) return { ...(await jpegLsDecoder())(bytes), photometric };
  if (process >= 90 && process <= 93) {
    return { ...(await jpeg2000Decoder())(bytes), photometric: decoded };
  }
  if (process >= 201 && process <= 203) {
    return { ...(await htj2kDecoder())(bytes), photometric: decoded };
  }
  throw new InputError(`its compression (transfer syntax ${syntax}) is not supported`);
}

export async function decodeFrame(
  parts: BlobPart[],
  syntax: string,
  format: PixelFormat,
): Promise<StoredFrame> {
  const { columns, rows, samples, word, bitsAllocated } = format;
  if (syntax === RLE) {
    const bytes = new Uint8Array(await new Blob(parts).arrayBuffer());
    const buffer = decodeRle(bytes, columns * rows, samples, Math.ceil(bitsAllocated / 8));
    return { words: samplesFrom(buffer, word, false), photometric: format.photometric };
  }
  const picture = await decodePicture(parts, syntax, format);
  if (picture.width !== columns || picture.samples.length !== columns * rows * samples) {
    throw new InputError(
      `its header says ${columns} × ${rows} pixels of ${samples} samples, which its compressed ` +
        `data of ${picture.width} × ${picture.height} does not hold`,
    );
  }
  return { words: picture.samples, photometric: picture.photometric };
}
