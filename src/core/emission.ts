/** PET or SPECT counts. */
export interface Emission {
  kind: 'emission';
}

/** One line for the list of data. */
export const describeEmission = ({ kind }: Emission): string => kind;
