// Sequential DCT JPEG of one 12-bit component (ITU-T T.81, annex F), which the builds of
// libjpeg-turbo for the web leave out.

import { clamp } from '../../core/vec';
import { damagedJpeg, MARKER, uint16At, type JpegHeader } from './jpeg-segments';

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

/** Symbols by their code, which is given a leading 1 so that its length counts too. */
type HuffmanTable = Map<number, number>;

function huffmanTables(bodies: Uint8Array[]): HuffmanTable[] {
  const tables: HuffmanTable[] = [];
  for (const body of bodies) {
    for (let at = 0; at < body.length;) {
      const table: HuffmanTable = (tables[body[at]] = new Map());
      const counts = body.subarray(at + 1, (at += 17));
      let code = 1;
      for (const count of counts) {
        code *= 2;
        for (let i = 0; i < count; i++) table.set(code++, body[at++]);
      }
    }
  }
  return tables;
}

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

class BitReader {
  private at = 0;
  private byte = 0;
  private left = 0;

  constructor(private readonly bytes: Uint8Array) {}

  private bit(): number {
    if (this.left === 0) {
      this.byte = this.bytes[this.at++];
      // A zero follows each 0xff of the data; anything else is a marker.
      if (this.byte === 0xff && this.bytes[this.at++] !== 0) throw damagedJpeg();
      this.left = 8;
    }
    return (this.byte >> --this.left) & 1;
  }

  symbol(table: HuffmanTable): number {
    for (let code = 1; code < 1 << 16;) {
      code = 2 * code + this.bit();
      const symbol = table.get(code);
      if (symbol !== undefined) return symbol;
    }
    throw damagedJpeg();
  }

  /** A number of `bits` bits, which is negative if the first of them is 0. */
  signed(bits: number): number {
    let value = 0;
    for (let i = 0; i < bits; i++) value = 2 * value + this.bit();
    return value < 2 ** (bits - 1) ? value - 2 ** bits + 1 : value;
  }

  skipRestartMarker(): void {
    while (this.bytes[this.at] === 0xff) this.at++;
    if (this.bytes[this.at++] >> 3 !== 0xd0 >> 3) throw damagedJpeg();
    this.left = 0;
  }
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

export function decodeJpeg12Bit({
  process,
  width,
  height,
  segments,
  coded,
}: JpegHeader): Uint16Array {
  const bodies = (wanted: number): Uint8Array[] =>
    segments.filter(({ marker }) => marker === wanted).map(({ body }) => body);
  const tables = huffmanTables(bodies(MARKER.huffman));
  const selector = bodies(MARKER.scan)[0][2];
  const [dcTable, acTable] = [tables[selector >> 4], tables[16 + (selector & 15)]];
  const steps = quantisers(bodies(MARKER.quantiser))[bodies(process)[0][8]];
  if (!dcTable || !acTable || !steps) throw damagedJpeg();
  const [interval] = bodies(MARKER.restart).map((body) => uint16At(body, 0));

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
