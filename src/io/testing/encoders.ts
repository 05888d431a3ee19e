import charls from '@cornerstonejs/codec-charls/wasmjs';

import openjpeg from '@cornerstonejs/codec-openjpeg/wasmjs';
import openjph from '@cornerstonejs/codec-openjph/wasmjs';
import { bytesOf } from '../../core/samples';

function encoderOf(instantiate, className, prepare = () => {}) {
  return async (samples, width, height) => {
    const encoder = new (await instantiate({ print() {} }))[className]();
    const frame = {
      width,
      height,
      bitsPerSample: 8 * samples.BYTES_PER_ELEMENT,
      componentCount: samples.length / (width * height),
      isSigned: samples instanceof Int16Array,
      isUsingColorTransform: false,
    };
    encoder.getDecodedBuffer(frame).set(bytesOf(samples));
    prepare(encoder);
    encoder.encode();
    return Buffer.from(encoder.getEncodedBuffer());
  };
}

const shallow = (encoder) => encoder.setDecompositions(1);

export const encodeJpegLs = encoderOf(charls, 'JpegLSEncoder');
export const encodeJpeg2000 = encoderOf(openjpeg, 'J2KEncoder', shallow);
export const encodeHtj2k = encoderOf(openjph, 'HTJ2KEncoder', shallow);

const segment = (marker, body) => [
  0xff,
  marker,
  (body.length + 2) >> 8,
  (body.length + 2) & 255,
  ...body,
];

/** A Huffman table in which each symbol is its own code of eight bits. */
const plainTable = (id, symbols = 17) =>
  segment(0xc4, [id, ...Array(7).fill(0), symbols, ...Array(8).fill(0), ...Array(symbols).keys()]);

const binary = (value, length) => (length ? value.toString(2).padStart(length, '0') : '');

function coded(value, zerosBefore = 0) {
  const length = 32 - Math.clz32(Math.abs(value));
  return (
    binary(16 * zerosBefore + length, 8) +
    (length === 16 ? '' : binary(value < 0 ? value + 2 ** length - 1 : value, length))
  );
}

/** A grey JPEG whose restart intervals are these strings of bits. */
function jpegOf(process, bits, width, height, tables, scanEnd, intervals, unitsInInterval) {
  const data = intervals.flatMap((text, index) => [
    ...(index ? [0xff, 0xd0 + ((index - 1) % 8)] : []),
    ...text.match(/.{1,8}/g).flatMap((part) => {
      const byte = parseInt(part.padEnd(8, '1'), 2);
      return byte === 0xff ? [byte, 0] : [byte];
    }),
  ]);
  return Buffer.from([
    ...[0xff, 0xd8, ...tables, ...segment(0xdd, [0, unitsInInterval])],
    ...segment(process, [bits, 0, height, 0, width, 1, 1, 0x11, 0]),
    ...[...segment(0xda, [1, 1, 0, ...scanEnd]), ...data, 0xff, 0xd9],
  ]);
}

/** Lossless JPEG of 16 bits, which restarts every two rows. */
export function encodeLossless(signed, width, height, predictor = 1) {
  const samples = new Uint16Array(signed);
  const intervals = Array(Math.ceil(height / 2)).fill('');
  samples.forEach((sample, i) => {
    const [x, y] = [i % width, Math.floor(i / width)];
    const [a, b, c] = [samples[i - 1], samples[i - width], samples[i - width - 1]];
    const all = [a, b, c, a + b - c, a + ((b - c) >> 1), b + ((a - c) >> 1), (a + b) >> 1];
    const predicted = y % 2 ? (x ? all[predictor - 1] : b) : x ? a : 32768;
    intervals[y >> 1] += coded(((sample - predicted) << 16) >> 16);
  });
  return jpegOf(0xc3, 16, width, height, plainTable(0), [predictor, 0, 0], intervals, 2 * width);
}

/** The terms (u, v) of a block in zigzag order. */
const ZIGZAG = [...Array(15).keys()]
  .flatMap((sum) => [...Array(sum + 1).keys()].map((i) => (sum % 2 ? [sum - i, i] : [i, sum - i])))
  .filter(([u, v]) => u < 8 && v < 8);

const wave = (u, x) => (u ? 0.5 : Math.SQRT1_2 / 2) * Math.cos(((2 * x + 1) * u * Math.PI) / 16);

/** A JPEG of 8 or 12 bits and one row of blocks, with the finest quantiser. */
export function encodeJpeg(samples, width, height, bits = 8) {
  const at = (x, y) =>
    samples[Math.min(y, height - 1) * width + Math.min(x, width - 1)] - 2 ** (bits - 1);
  const intervals = Array.from({ length: Math.ceil(width / 8) }, (_, block) => {
    const terms = ZIGZAG.map(([u, v]) =>
      Math.round(
        ZIGZAG.reduce((sum, [x, y]) => sum + at(8 * block + x, y) * wave(u, x) * wave(v, y), 0),
      ),
    );
    let text = coded(terms[0]);
    let zeros = 0;
    for (const term of terms.slice(1)) {
      if (term === 0) zeros++;
      else [text, zeros] = [text + coded(0, 15).repeat(zeros >> 4) + coded(term, zeros % 16), 0];
    }
    return zeros > 0 ? text + coded(0) : text;
  });
  const quantiser = segment(0xdb, [0, ...Array(64).fill(1)]);
  const tables = [...quantiser, ...plainTable(0, 16), ...plainTable(16, 251)];
  return jpegOf(bits === 8 ? 0xc0 : 0xc1, bits, width, height, tables, [0, 63, 0], intervals, 1);
}

/** DICOM RLE of 16-bit words, with runs of one. */
export function encodeRle(samples) {
  const planes = [8, 0].map((shift) =>
    Buffer.from([...samples].flatMap((word) => [0, (word >> shift) & 255])),
  );
  const header = new Uint32Array(16);
  header.set([2, 64, 64 + planes[0].length]);
  return Buffer.concat([bytesOf(header), ...planes]);
}
