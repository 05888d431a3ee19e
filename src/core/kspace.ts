/** MR raw data. */
export interface KSpace {
  kind: 'kspace';
}

/** One line for the list of data. */
export const describeKSpace = ({ kind }: KSpace): string => kind;
