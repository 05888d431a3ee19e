import type { Samples } from '../../core/samples';
import { isFloat, type Rescale } from '../arrays';

/** Which bits of a word hold its value. */
interface Bits {
  bitsStored: number;
  signed: boolean;
}

/** Two 16-bit words in each element, if they lie so. */
function asPairs({
  buffer,
  byteOffset,
  length,
  BYTES_PER_ELEMENT,
}: Samples): Int32Array | undefined {
  const pairsUp = BYTES_PER_ELEMENT === 2 && byteOffset % 4 === 0 && length % 2 === 0;
  return pairsUp ? new Int32Array(buffer, byteOffset, length / 2) : undefined;
}

/**
 * Adds `offset` to the bits of `mask` in both halves of each pair, once their `sign` bits are
 * turned. Returns whether all sums fit 16 unsigned bits. The result has its `turned` bits turned.
 */
function addToPairs(
  from: Int32Array,
  mask: number,
  sign: number,
  offset: number,
  turned: number,
  to: Int32Array,
): boolean {
  let seen = 0;
  for (let i = 0; i < from.length; i++) {
    const pair = (from[i] & mask) ^ sign;
    const low = ((pair & 0xffff) + offset) | 0;
    const high = ((pair >>> 16) + offset) | 0;
    seen |= low | high;
    to[i] = (low | (high << 16)) ^ turned;
  }
  return seen >>> 16 === 0;
}

const inBothHalves = (bits: number): number => bits | (bits << 16);

/**
 * Nearly all of CT and MR is 16 bits with a whole intercept, which is added in integers, two values
 * at a time. Turning the sign bit of a two's complement number adds half its range to it.
 */
function shiftWords(
  words: Samples,
  { bitsStored, signed }: Bits,
  intercept: number,
  target: Samples,
): boolean {
  const [from, to] = [asPairs(words), asPairs(target)];
  if (
    !from ||
    !to ||
    bitsStored > 16 ||
    !Number.isInteger(intercept) ||
    Math.abs(intercept) > 2 ** 16
  )
    return false;
  const sign = signed ? 1 << (bitsStored - 1) : 0;
  const turned = target instanceof Int16Array ? 0x8000 : 0;
  const mask = inBothHalves((1 << bitsStored) - 1);
  return addToPairs(
    from,
    mask,
    inBothHalves(sign),
    intercept - sign + turned,
    inBothHalves(turned),
    to,
  );
}

/**
 * Writes slope · stored + intercept, where a stored value is the low bits of its word. Returns
 * whether `target` could hold every value.
 */
export function writeRescaled(
  words: Samples,
  bits: Bits,
  { slope, intercept }: Rescale,
  target: Samples,
): boolean {
  if (slope === 1 && shiftWords(words, bits, intercept, target)) return true;
  const unused = 32 - bits.bitsStored;
  const { signed } = bits;
  let fits = true;
  for (let i = 0; i < words.length; i++) {
    const stored = signed ? (words[i] << unused) >> unused : (words[i] << unused) >>> unused;
    const value = stored * slope + intercept;
    target[i] = value;
    if (target[i] !== value) fits = false;
  }
  return fits || isFloat(target);
}
