import { rangeOf, SAMPLE_ARRAYS, type Samples, type SampleType } from '../core/samples';
import { integerTypeFor } from './arrays';
import { samplesFrom } from './binary';

function fromInt64(words: Samples, signed: boolean): Samples {
  const wide = signed ? new BigInt64Array(words.buffer) : new BigUint64Array(words.buffer);
  for (let i = 0; i < wide.length; i++) words[i] = Number(wide[i]);
  const type = integerTypeFor(...rangeOf(words));
  return type === 'float64' ? words : new SAMPLE_ARRAYS[type](words);
}

function fromHalf(bits: number): number {
  const sign = bits >> 15 ? -1 : 1;
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24);
}

function magnitudes(pairs: Samples): Samples {
  const result = pairs.slice(0, pairs.length / 2);
  for (let i = 0; i < result.length; i++) result[i] = Math.hypot(pairs[2 * i], pairs[2 * i + 1]);
  return result;
}

interface Storage {
  /** A value takes the room of `words` numbers of this type. */
  word: SampleType;
  words: number;
  convert(words: Samples): Samples;
}

/** Number types that files have and volumes do not. */
const FOREIGN = {
  int64: { word: 'float64', words: 1, convert: (words) => fromInt64(words, true) },
  uint64: { word: 'float64', words: 1, convert: (words) => fromInt64(words, false) },
  float16: { word: 'uint16', words: 1, convert: (words) => new Float32Array(words).map(fromHalf) },
  complex64: { word: 'float32', words: 2, convert: magnitudes },
  complex128: { word: 'float64', words: 2, convert: magnitudes },
} satisfies Record<string, Storage>;

export type StoredType = SampleType | keyof typeof FOREIGN;

export function storageOf(type: StoredType): Storage {
  return type in FOREIGN
    ? FOREIGN[type as keyof typeof FOREIGN]
    : { word: type as SampleType, words: 1, convert: (words) => words };
}

/** The values in `buffer`, which is used up. Complex numbers give their magnitude. */
export function valuesOf(buffer: ArrayBuffer, type: StoredType, bigEndian: boolean): Samples {
  const { word, convert } = storageOf(type);
  return convert(samplesFrom(buffer, word, bigEndian));
}

/** The type that `table` lists under the file's own name or number for it. */
export function typeCalled<Code>(
  table: Partial<Record<StoredType, Code>>,
  code: Code,
): StoredType | undefined {
  return (Object.keys(table) as StoredType[]).find((type) => table[type] === code);
}
