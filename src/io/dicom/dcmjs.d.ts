declare module 'dcmjs' {
  const dcmjs: {
    data: {
      DicomDict: new (meta: object) => { dict: object; write(): ArrayBuffer };
      DicomMetaDictionary: { denaturalizeDataset(dataset: object): object };
      Colors: { rgb2DICOMLAB(rgbFrom0To1: readonly number[]): number[] };
    };
  };
  export default dcmjs;
}
