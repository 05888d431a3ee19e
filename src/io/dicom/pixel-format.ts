import { InputError } from '../../core/errors';
import type { SampleType } from '../../core/samples';
import { checkedByteLength, truncated } from '../binary';
import type { Instance } from './instance';
import { PIXEL_TAGS } from './tags';

/** How the frames of one file are stored. */
export interface PixelFormat {
  columns: number;
  rows: number;
  frames: number;
  samples: number;
  photometric: string;
  /** The type of a stored word. Integers are read unsigned, and get their sign by `bitsStored`. */
  word: SampleType;
  bitsAllocated: number;
  bitsStored: number;
  signed: boolean;
  planar: boolean;
  encapsulated: boolean;
  blob: Blob;
}

const WORDS: Record<number, SampleType | undefined> = {
  1: 'uint8',
  8: 'uint8',
  16: 'uint16',
  32: 'uint32',
};

/** An item of compressed data has a header of this size. */
export const ITEM_HEADER_BYTES = 8;

/** The bits of one frame that is not compressed. In 4:2:2, two pixels share their colour. */
export function frameBits(format: PixelFormat): number {
  const samples = format.photometric.endsWith('422') ? 2 : format.samples;
  return format.columns * format.rows * samples * format.bitsAllocated;
}

/** Describes the pixels of an image, and refuses one that claims more than its file holds. */
export function pixelFormatOf({ attributes, pixels }: Instance): PixelFormat {
  if (!pixels) throw new InputError('the file is cut short: it has a header but no pixel data');
  const { element, blob } = pixels;
  const float = (['float32', 'float64'] as const).find((type) => PIXEL_TAGS[type] === element.tag);
  const bitsAllocated = float ? Number(float.slice(-2)) : attributes.binary('BitsAllocated')[0];
  const word = float ?? WORDS[bitsAllocated];
  if (!word) throw new InputError(`pixels of ${bitsAllocated} bits are not supported`);
  const format: PixelFormat = {
    columns: attributes.binary('Columns')[0] ?? 0,
    rows: attributes.binary('Rows')[0] ?? 0,
    frames: attributes.number('NumberOfFrames') || 1,
    samples: attributes.binary('SamplesPerPixel')[0] ?? 1,
    photometric: attributes.text('PhotometricInterpretation') ?? 'MONOCHROME2',
    word,
    bitsAllocated,
    bitsStored: Math.min(bitsAllocated, attributes.binary('BitsStored')[0] || bitsAllocated),
    signed: attributes.binary('PixelRepresentation')[0] === 1,
    planar: attributes.binary('PlanarConfiguration')[0] === 1,
    encapsulated: element.hadUndefinedLength === true,
    blob,
  };
  if (format.samples !== 1 && format.samples !== 3) {
    throw new InputError(`pixels of ${format.samples} samples are not supported`);
  }
  checkedByteLength([format.columns, format.rows, format.frames * format.samples], word);
  const least = format.frames * (format.encapsulated ? ITEM_HEADER_BYTES : frameBits(format) / 8);
  const held = Math.min(blob.size, element.length);
  if (least > held) throw truncated(Math.ceil(least), held);
  return format;
}
