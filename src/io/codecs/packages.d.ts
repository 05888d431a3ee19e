declare module '@cornerstonejs/codec-*js' {
  const instantiate: import('./wasm').CodecFactory;
  export default instantiate;
}
