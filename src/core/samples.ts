/** The array types that hold voxels and detector pixels, by the name of their number type. */
export const SAMPLE_ARRAYS = {
  uint8: Uint8Array,
  int8: Int8Array,
  uint16: Uint16Array,
  int16: Int16Array,
  uint32: Uint32Array,
  int32: Int32Array,
  float32: Float32Array,
  float64: Float64Array,
} as const;

export type SampleType = keyof typeof SAMPLE_ARRAYS;

export type Samples =
  | Uint8Array
  | Int8Array
  | Uint16Array
  | Int16Array
  | Uint32Array
  | Int32Array
  | Float32Array
  | Float64Array;

export function sampleTypeOf(samples: Samples): SampleType {
  const types = Object.keys(SAMPLE_ARRAYS) as SampleType[];
  return types.find((type) => samples instanceof SAMPLE_ARRAYS[type]) as SampleType;
}

export function bytesOf(view: ArrayBufferView): Uint8Array<ArrayBuffer> {
  return new Uint8Array(view.buffer as ArrayBuffer, view.byteOffset, view.byteLength);
}

export function asFloat32(samples: Samples): Float32Array {
  return samples instanceof Float32Array ? samples : new Float32Array(samples);
}

/** The value below which `share` of the sorted `values` lie. */
export function quantile(sorted: ArrayLike<number>, share: number): number {
  return sorted[Math.round(share * (sorted.length - 1))];
}

/** The least and the greatest value. NaN is passed over. */
export function rangeOf(samples: Samples): [low: number, high: number] {
  let low = Infinity;
  let high = -Infinity;
  for (let i = 0; i < samples.length; i++) {
    if (samples[i] < low) low = samples[i];
    if (samples[i] > high) high = samples[i];
  }
  return [low, high];
}
