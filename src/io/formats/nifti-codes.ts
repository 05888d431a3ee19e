import type { StoredType } from '../stored-types';

/** The size of the header, by version. */
export const HEADER_BYTES = { one: 348, two: 540 };

export const DATA_TYPES = {
  uint8: 2,
  int16: 4,
  int32: 8,
  float32: 16,
  complex64: 32,
  float64: 64,
  int8: 256,
  uint16: 512,
  uint32: 768,
  int64: 1024,
  uint64: 1280,
  complex128: 1792,
} satisfies Partial<Record<StoredType, number>>;

export const RGB_TYPE = 128;

/** The bytes in a voxel of each colour type. */
export const COLOUR_TYPES: Record<number, number | undefined> = { [RGB_TYPE]: 3, 2304: 4 };

/** As in ITK, a `displacement` is in RAS, and a `vector` in LPS. */
export const INTENT = { none: 0, label: 1002, displacement: 1006, vector: 1007, colour: 2003 };
