import { damagedJpeg, MARKER, bodiesOf, uint16At, type JpegHeader } from './jpeg-segments';

/** For each 16 bits that may come next, 256 · the length of the code they start with + its symbol. */
export type HuffmanTable = Uint16Array;

/** The tables by their class and number: 0 to 3 for DC and lossless, 16 to 19 for AC. */
export function huffmanTables(header: JpegHeader): (HuffmanTable | undefined)[] {
  const tables: HuffmanTable[] = [];
  for (const body of bodiesOf(header, MARKER.huffman)) {
    for (let at = 0; at < body.length;) {
      const table = (tables[body[at]] = new Uint16Array(1 << 16));
      const counts = body.subarray(at + 1, (at += 17));
      let first = 0;
      for (const [index, count] of counts.entries()) {
        for (let i = 0; i < count; i++) {
          table.fill(((index + 1) << 8) | body[at++], first, (first += 1 << (15 - index)));
        }
      }
    }
  }
  return tables;
}

/** The coding units between restart markers, or infinity if there are none. */
export const restartInterval = (header: JpegHeader): number =>
  bodiesOf(header, MARKER.restart).map((body) => uint16At(body, 0))[0] || Infinity;

/** Looking ahead passes the end of the data by a few bytes, and no more unless it is damaged. */
const MOST_PADDING_BYTES = 8;

export class BitReader {
  private at = 0;
  private bits = 0;
  private count = 0;
  private padding = 0;

  constructor(private readonly bytes: Uint8Array) {}

  private peek16(): number {
    while (this.count < 16) {
      let byte = this.bytes[this.at];
      // A zero follows each 0xff of the data; anything else makes it a marker.
      if (byte < 0xff) this.at++;
      else if (this.bytes[this.at + 1] === 0) this.at += 2;
      else if (this.padding++ < MOST_PADDING_BYTES) byte = 0;
      else throw damagedJpeg();
      this.bits = ((this.bits & 0xffff) << 8) | byte;
      this.count += 8;
    }
    return (this.bits >> (this.count - 16)) & 0xffff;
  }

  symbol(table: HuffmanTable): number {
    const entry = table[this.peek16()];
    if (entry === 0) throw damagedJpeg();
    this.count -= entry >> 8;
    return entry & 255;
  }

  /** A number of `length` bits, which is negative if the first is 0. Sixteen stands for 32768. */
  signed(length: number): number {
    if (length >= 16) return 32768;
    const value = this.peek16() >> (16 - length);
    this.count -= length;
    return 2 * value < 1 << length ? value - (1 << length) + 1 : value;
  }

  skipRestartMarker(): void {
    while (this.bytes[this.at] === 0xff) this.at++;
    if (this.bytes[this.at++] >> 3 !== 0xd0 >> 3) throw damagedJpeg();
    this.count = 0;
    this.padding = 0;
  }
}
