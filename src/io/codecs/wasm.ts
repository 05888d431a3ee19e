import { InputError } from '../../core/errors';
import { permuteAxes } from '../arrays';

/** A decoded picture. Signed values are left as their two's complement. */
export interface Picture {
  width: number;
  height: number;
  /** Components run fastest. */
  samples: Uint8Array | Uint16Array;
}

export type Decode = (bytes: Uint8Array) => Picture;

interface WasmDecoder {
  getEncodedBuffer(length: number): Uint8Array;
  decode(): void;
  getFrameInfo(): {
    width: number;
    height: number;
    bitsPerSample: number;
    componentCount: number;
    isSigned?: boolean;
  };
  getDecodedBuffer(): Uint8Array;
  /** JPEG-LS only. 0 is one component after another. */
  getInterleaveMode?(): number;
  delete(): void;
}

export type CodecFactory = (settings: {
  wasmBinary: Uint8Array;
  print(line: string): void;
  printErr(line: string): void;
}) => Promise<Record<string, new () => WasmDecoder>>;

function decodeWith(decoder: WasmDecoder, bytes: Uint8Array): Picture {
  decoder.getEncodedBuffer(bytes.length).set(bytes);
  decoder.decode();
  const { width, height, bitsPerSample, componentCount, isSigned } = decoder.getFrameInfo();
  // These builds would cut the negative values off.
  if (isSigned && bitsPerSample <= 8)
    throw new InputError('compressed signed bytes are not supported');
  const { buffer } = decoder.getDecodedBuffer().slice();
  const stored = bitsPerSample > 8 ? new Uint16Array(buffer) : new Uint8Array(buffer);
  if (stored.length === 0) throw new Error('nothing was decoded');
  const samples =
    decoder.getInterleaveMode?.() === 0
      ? permuteAxes(stored, [width * height, componentCount], [1, 0])
      : stored;
  return { width, height, samples: samples as Picture['samples'] };
}

/**
 * Starts one of Cornerstone's builds of a codec. Its WebAssembly comes as a `data:` address within
 * the script, so that the page and Node load it alike.
 */
export async function startCodec(
  format: string,
  className: string,
  instantiate: CodecFactory,
  dataUrl: string,
): Promise<Decode> {
  const wasmBinary = Uint8Array.from(atob(dataUrl.split(',')[1]), (byte) => byte.charCodeAt(0));
  const silent = (): void => {};
  const codec = await instantiate({ wasmBinary, print: silent, printErr: silent });
  return (bytes) => {
    const decoder = new codec[className]();
    try {
      return decodeWith(decoder, bytes);
    } catch (error) {
      if (error instanceof InputError) throw error;
      throw new InputError(`its ${format} data is cut short or damaged`, { cause: error });
    } finally {
      decoder.delete();
    }
  };
}
