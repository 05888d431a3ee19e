/** An automatic decision or a caveat, which the page and the command line both show. */
export interface Note {
  level: 'info' | 'warning';
  text: string;
}

export const info = (text: string): Note => ({ level: 'info', text });
export const warning = (text: string): Note => ({ level: 'warning', text });
