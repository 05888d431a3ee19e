import { InputError } from '../../core/errors';
import { checkedByteLength } from '../binary';
import { jpeg8BitDecoder } from './decoders';
import { decodeJpeg12Bit } from './jpeg-12-bit';
import { decodeJpegLossless } from './jpeg-lossless';
import { damagedJpeg, MARKER, parseJpegHeader } from './jpeg-segments';
import type { Picture } from './wasm';

/** A block of 8 × 8 pixels takes a bit at the least. */
const MOST_PIXELS_IN_A_BYTE = 512;

const EXTENDED_SEQUENTIAL = 0xc1;

/** Decodes 8-bit, 12-bit and lossless JPEG. Lossy colour comes out as RGB. */
export async function decodeJpeg(bytes: Uint8Array): Promise<Picture & { lossless?: boolean }> {
  const header = parseJpegHeader(bytes);
  const { process, bits, width, height, components } = header;
  checkedByteLength([width, height, components], 'uint16');
  if (width * height > bytes.length * MOST_PIXELS_IN_A_BYTE) throw damagedJpeg();
  if (process === MARKER.lossless) {
    return { width, height, samples: decodeJpegLossless(header), lossless: true };
  }
  if (bits === 8) return (await jpeg8BitDecoder())(bytes);
  if (bits !== 12 || process > EXTENDED_SEQUENTIAL || components > 1) {
    throw new InputError(`JPEG of ${bits} bits is supported only if it is grey and sequential`);
  }
  return { width, height, samples: decodeJpeg12Bit(header) };
}
