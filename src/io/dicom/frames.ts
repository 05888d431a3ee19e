import type { Samples } from '../../core/samples';
import { clamp } from '../../core/vec';
import { permuteAxes } from '../arrays';
import { readExactly, samplesFrom, swapBytes } from '../binary';
import { decodeFrame, fragmentsByFrame, type StoredFrame } from './compressed';
import { SYNTAX, type Instance } from './instance';
import { frameBits, type PixelFormat } from './pixel-format';

function unpackBits(bytes: Uint8Array, firstBit: number, count: number): Uint8Array {
  const bits = new Uint8Array(count);
  for (let i = 0, bit = firstBit; i < count; i++, bit++)
    bits[i] = (bytes[bit >> 3] >> (bit & 7)) & 1;
  return bits;
}

/** Y Y Cb Cr for two pixels becomes Y Cb Cr for each. */
function spreadChroma(packed: Samples, pixels: number): Samples {
  const full = new Uint8Array(3 * pixels);
  for (let pixel = 0; pixel < pixels; pixel++) {
    const pair = 4 * (pixel >> 1);
    full[3 * pixel] = packed[pair + (pixel & 1)];
    full[3 * pixel + 1] = packed[pair + 2];
    full[3 * pixel + 2] = packed[pair + 3];
  }
  return full;
}

async function nativeFrame(
  instance: Instance,
  format: PixelFormat,
  frame: number,
  spare?: ArrayBuffer,
): Promise<StoredFrame> {
  const { blob, columns, rows, samples, word, photometric } = format;
  const bigEndian = instance.syntax === SYNTAX.bigEndian;
  // Bytes that were stored as big-endian words are swapped in pairs.
  const inPairs = bigEndian && word === 'uint8' && instance.pixels?.element.vr === 'OW';
  const unit = inPairs ? 16 : 8;
  const bits = frameBits(format);
  const lead = (frame * bits) % unit;
  const length = (Math.ceil((lead + bits) / unit) * unit) / 8;
  const buffer = await readExactly(blob, (frame * bits - lead) / 8, length, spare);
  if (inPairs) swapBytes(new Uint8Array(buffer), 2);
  if (format.bitsAllocated === 1) {
    return { words: unpackBits(new Uint8Array(buffer), lead, bits), photometric };
  }
  const count = bits / format.bitsAllocated;
  let words = samplesFrom(buffer, word, bigEndian).subarray(lead / 8, lead / 8 + count);
  if (photometric.endsWith('422')) words = spreadChroma(words, columns * rows);
  else if (format.planar) words = permuteAxes(words, [columns * rows, samples], [1, 0]);
  return { words, photometric };
}

function ybrToRgb(colours: Samples, bits: number): void {
  const half = 2 ** (bits - 1);
  const level = (value: number): number => clamp(Math.round(value), 0, 2 * half - 1);
  for (let at = 0; at < colours.length; at += 3) {
    const y = colours[at];
    const blue = colours[at + 1] - half;
    const red = colours[at + 2] - half;
    colours[at] = level(y + 1.402 * red);
    colours[at + 1] = level(y - 0.344136 * blue - 0.714136 * red);
    colours[at + 2] = level(y + 1.772 * blue);
  }
}

/** Gives the stored words of any frame of one file, at times in `spare`. Colour is interleaved RGB. */
export async function frameReader(
  instance: Instance,
  format: PixelFormat,
): Promise<(frame: number, spare?: ArrayBuffer) => Promise<Samples>> {
  const fragments = format.encapsulated ? await fragmentsByFrame(format) : undefined;
  return async (frame, spare) => {
    const { words, photometric } = fragments
      ? await decodeFrame(fragments[frame], instance.syntax, format)
      : await nativeFrame(instance, format, frame, spare);
    if (photometric.startsWith('YBR')) ybrToRgb(words, format.bitsStored);
    return words;
  };
}
