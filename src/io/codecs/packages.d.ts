declare module '@cornerstonejs/codec-*js' {
  const instantiate: import('./wasm').CodecFactory;
  export default instantiate;
}

declare module 'jpeg-lossless-decoder-js' {
  export class Decoder {
    decode(buffer: ArrayBufferLike, offset: number, length: number): Uint8Array | Uint16Array;
  }
}
