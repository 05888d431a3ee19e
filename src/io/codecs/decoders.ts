import { startCodec, type CodecFactory, type Decode } from './wasm';

type Loading<T> = Promise<{ default: T }>;

/** A decoder that is fetched and started when it is first used. */
function onFirstUse(
  format: string,
  className: string,
  load: () => [Loading<CodecFactory>, Loading<string>],
): () => Promise<Decode> {
  let started: Promise<Decode> | undefined;
  return () =>
    (started ??= Promise.all(load()).then(([script, wasm]) =>
      startCodec(format, className, script.default, wasm.default),
    ));
}

export const jpeg8BitDecoder = onFirstUse('JPEG', 'JPEGDecoder', () => [
  import('@cornerstonejs/codec-libjpeg-turbo-8bit/decodewasmjs'),
  import('@cornerstonejs/codec-libjpeg-turbo-8bit/decodewasm?url&inline'),
]);

export const jpegLsDecoder = onFirstUse('JPEG-LS', 'JpegLSDecoder', () => [
  import('@cornerstonejs/codec-charls/decodewasmjs'),
  import('@cornerstonejs/codec-charls/decodewasm?url&inline'),
]);

export const jpeg2000Decoder = onFirstUse('JPEG 2000', 'J2KDecoder', () => [
  import('@cornerstonejs/codec-openjpeg/decodewasmjs'),
  import('@cornerstonejs/codec-openjpeg/decodewasm?url&inline'),
]);

export const htj2kDecoder = onFirstUse('HTJ2K', 'HTJ2KDecoder', () => [
  import('@cornerstonejs/codec-openjph/wasmjs'),
  import('@cornerstonejs/codec-openjph/wasm?url&inline'),
]);
