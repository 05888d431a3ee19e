// Sequential DCT JPEG of one 12-bit component (ITU-T T.81, annex F), which the builds of
// libjpeg-turbo for the web leave out.

import { clamp } from '../../core/vec';
import { BitReader, huffmanTables, restartInterval, type HuffmanTable } from './jpeg-huffman';
import { bodiesOf, damagedJpeg, MARKER, uint16At, type JpegHeader } from './jpeg-segments';

/** For each coefficient in the file's zigzag order, its place 8·v + u in a block. */
const ZIGZAG = [...Array(64).keys()].sort((a, b) => {
  const [diagonalA, diagonalB] = [a, b].map((place) => (place >> 3) + (place & 7));
  return diagonalA - diagonalB || (diagonalA % 2 ? a - b : b - a);
});

/** C(u) / 2 · cos((2x + 1)·u·π / 16), at 8·x + u. */
const BASIS = Float64Array.from({ length: 64 }, (_, place) => {
  const [x, u] = [place >> 3, place & 7];
  return ((u ? 1 : Math.SQRT1_2) / 2) * Math.cos(((2 * x + 1) * u * Math.PI) / 16);
});

function quantisers(bodies: Uint8Array[]): number[][] {
  const tables: number[][] = [];
  for (const body of bodies) {
    for (let at = 0; at < body.length; at += body[at] >> 4 ? 129 : 65) {
      tables[body[at] & 15] = ZIGZAG.map((_, k) =>
        body[at] >> 4 ? uint16At(body, at + 1 + 2 * k) : body[at + 1 + k],
      );
    }
  }
  return tables;
}

function readAcCoefficients(
  bits: BitReader,
  table: HuffmanTable,
  steps: number[],
  block: Float64Array,
): void {
  for (let k = 1; k < 64; k++) {
    const symbol = bits.symbol(table);
    if (symbol === 0) return;
    k += symbol >> 4;
    if (k > 63) throw damagedJpeg();
    block[ZIGZAG[k]] = bits.signed(symbol & 15) * steps[k];
  }
}

/** The inverse DCT of each row, written as a column. Done twice, it is the inverse of a block. */
function transformRows(from: Float64Array, to: Float64Array): void {
  for (let row = 0; row < 8; row++) {
    for (let x = 0; x < 8; x++) {
      let sum = 0;
      for (let u = 0; u < 8; u++) sum += BASIS[8 * x + u] * from[8 * row + u];
      to[8 * x + row] = sum;
    }
  }
}

export function decodeJpeg12Bit(header: JpegHeader): Uint16Array {
  const { process, width, height, coded } = header;
  const tables = huffmanTables(header);
  const selector = bodiesOf(header, MARKER.scan)[0][2];
  const [dcTable, acTable] = [tables[selector >> 4], tables[16 + (selector & 15)]];
  const steps = quantisers(bodiesOf(header, MARKER.quantiser))[bodiesOf(header, process)[0][8]];
  if (!dcTable || !acTable || !steps) throw damagedJpeg();
  const interval = restartInterval(header);

  const samples = new Uint16Array(width * height);
  const bits = new BitReader(coded);
  const [block, turned] = [new Float64Array(64), new Float64Array(64)];
  const across = Math.ceil(width / 8);
  let dc = 0;
  for (let index = 0; index < across * Math.ceil(height / 8); index++) {
    if (index > 0 && index % interval === 0) {
      bits.skipRestartMarker();
      dc = 0;
    }
    dc += bits.signed(bits.symbol(dcTable));
    block.fill(0)[0] = dc * steps[0];
    readAcCoefficients(bits, acTable, steps, block);
    transformRows(block, turned);
    transformRows(turned, block);
    for (let place = 0; place < 64; place++) {
      const x = 8 * (index % across) + (place & 7);
      const y = 8 * Math.floor(index / across) + (place >> 3);
      if (x < width && y < height) {
        samples[y * width + x] = clamp(Math.round(block[place]) + 2048, 0, 4095);
      }
    }
  }
  return samples;
}
