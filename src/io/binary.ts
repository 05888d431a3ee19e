import { InputError } from '../core/errors';
import { formatBytes } from '../core/format';
import { SAMPLE_ARRAYS, type Samples, type SampleType } from '../core/samples';

/** The most voxel data that one image may hold: the largest array that every browser allocates. */
export const MAX_IMAGE_BYTES = 2 ** 31 - 2 ** 21;

/** The bytes of an image of these extents. Call it on a header's claim before allocating. */
export function checkedByteLength(extents: readonly number[], type: SampleType): number {
  if (!extents.every((extent) => Number.isInteger(extent) && extent > 0)) {
    throw new InputError(`the header gives an impossible size, ${extents.join(' × ')}`);
  }
  const bytes = extents.reduce((a, b) => a * b, SAMPLE_ARRAYS[type].BYTES_PER_ELEMENT);
  if (bytes > MAX_IMAGE_BYTES) {
    throw new InputError(
      `the header claims ${formatBytes(bytes)} of voxels; the limit is ${formatBytes(MAX_IMAGE_BYTES)}`,
    );
  }
  return bytes;
}

export function truncated(expected: number, found: number): InputError {
  return new InputError(
    `the file is cut short: it should hold ${expected} bytes of voxels and has ${Math.max(0, found)}`,
  );
}

export async function readExactly(blob: Blob, start: number, length: number): Promise<ArrayBuffer> {
  if (start < 0) throw truncated(length, blob.size);
  if (start + length > blob.size) throw truncated(length, blob.size - start);
  return blob.slice(start, start + length).arrayBuffer();
}

/** Deflate cannot shrink data by more than this factor. */
const BEST_DEFLATE_RATIO = 1032;

/** The first `length` bytes that `blob` inflates to. */
export async function inflateExactly(
  blob: Blob,
  format: CompressionFormat,
  length: number,
): Promise<ArrayBuffer> {
  if (length > blob.size * BEST_DEFLATE_RATIO) throw truncated(length, blob.size);
  const bytes = new Uint8Array(length);
  let filled = 0;
  for await (const chunk of blob.stream().pipeThrough(new DecompressionStream(format))) {
    bytes.set(chunk.subarray(0, length - filled), filled);
    filled += chunk.length;
    if (filled >= length) return bytes.buffer;
  }
  throw truncated(length, filled);
}

/** Takes `buffer` as numbers of `type`, swapping its bytes in place if they are big-endian. */
export function samplesFrom(buffer: ArrayBuffer, type: SampleType, bigEndian: boolean): Samples {
  const width = SAMPLE_ARRAYS[type].BYTES_PER_ELEMENT;
  if (bigEndian) {
    const bytes = new Uint8Array(buffer);
    for (let start = 0; start < bytes.length; start += width) {
      for (let low = start, high = start + width - 1; low < high; low++, high--) {
        const byte = bytes[low];
        bytes[low] = bytes[high];
        bytes[high] = byte;
      }
    }
  }
  return new SAMPLE_ARRAYS[type](buffer);
}
