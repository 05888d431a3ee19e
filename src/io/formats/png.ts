import { decode, type DecodedPng } from 'fast-png';
import { InputError, messageOf } from '../../core/errors';
import { plainGrid } from '../../core/grid';
import type { Samples } from '../../core/samples';
import type { Volume } from '../../core/volume';
import { BEST_DEFLATE_RATIO, checkedByteLength } from '../binary';
import { fromPalette, pictureVolume } from '../channels';
import type { Source } from '../files';

/** Where the header gives these. */
const AT = { width: 16, height: 20, depth: 24, interlace: 28 };

function checkClaim(view: DataView): void {
  if (view.byteLength <= AT.interlace || view.getUint32(0) !== 0x89504e47) {
    throw new InputError('this is no PNG file');
  }
  if (view.getUint8(AT.interlace) && view.getUint8(AT.depth) < 8) {
    throw new InputError('interlaced PNG of under 8 bits is not supported');
  }
  const pixels = checkedByteLength([view.getUint32(AT.width), view.getUint32(AT.height)], 'uint8');
  if ((pixels * view.getUint8(AT.depth)) / 8 > view.byteLength * BEST_DEFLATE_RATIO) {
    throw new InputError('the header claims more pixels than the file can hold');
  }
}

/** One number for each sample. Those of under eight bits are packed, each row in whole bytes. */
function unpacked({ data, width, height, depth }: DecodedPng): Samples {
  if (depth >= 8) return data as Samples;
  const rowBytes = Math.ceil((width * depth) / 8);
  return new Uint8Array(width * height).map((_, pixel) => {
    const bit = (pixel % width) * depth;
    const byte = data[Math.floor(pixel / width) * rowBytes + (bit >> 3)];
    return (byte >> (8 - depth - (bit & 7))) & (2 ** depth - 1);
  });
}

function decoded(buffer: ArrayBuffer): DecodedPng {
  try {
    return decode(buffer, { checkCrc: true });
  } catch (error) {
    throw new InputError(`this PNG file is cut short or damaged (${messageOf(error)})`);
  }
}

export async function readPng({ blob }: Source): Promise<Volume> {
  const buffer = await blob.arrayBuffer();
  checkClaim(new DataView(buffer));
  const png = decoded(buffer);
  const samples = unpacked(png);
  const { palette, channels } = png;
  const data = palette && channels === 1 ? fromPalette(samples, palette) : samples;
  return pictureVolume(plainGrid([png.width, png.height, 1]), data);
}
