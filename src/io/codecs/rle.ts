import { InputError } from '../../core/errors';

const HEADER_BYTES = 64;

/** Two bytes stand for 128 at the most. */
const BEST_RATIO = 64;

const damaged = (): InputError => new InputError('its RLE data is cut short or damaged');

/** Unpacks a PackBits segment into every `stride`th byte of `target`. */
function unpack(segment: Uint8Array, target: Uint8Array, stride: number): void {
  let from = 0;
  for (let to = 0; to < target.length;) {
    if (from >= segment.length) throw damaged();
    const code = segment[from++];
    if (code < 128) {
      for (let i = 0; i <= code; i++, to += stride) target[to] = segment[from++];
    } else if (code > 128) {
      for (let i = 0; i < 257 - code; i++, to += stride) target[to] = segment[from];
      from++;
    }
  }
}

/**
 * Decodes a DICOM RLE frame, which has a segment for each byte of each component, high byte first.
 * The result is little-endian, with components fastest.
 */
export function decodeRle(
  bytes: Uint8Array,
  pixels: number,
  components: number,
  width: number,
): ArrayBuffer {
  const stride = components * width;
  if (bytes.length < HEADER_BYTES || pixels * stride > bytes.length * BEST_RATIO) throw damaged();
  const [count, ...starts] = new Uint32Array(bytes.slice(0, HEADER_BYTES).buffer);
  if (count !== stride) throw damaged();
  const result = new Uint8Array(pixels * stride);
  for (let index = 0; index < count; index++) {
    const segment = bytes.subarray(
      starts[index],
      index + 1 < count ? starts[index + 1] : undefined,
    );
    const byte = index % width;
    unpack(segment, result.subarray(index - byte + (width - 1 - byte)), stride);
  }
  return result.buffer;
}
