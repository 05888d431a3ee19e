import { latin1 } from '../binary';

const PREAMBLE_BYTES = 132;

/** Where the elements start, if a file that begins with `bytes` is DICOM. */
export function dicomStart(bytes: Uint8Array): number | undefined {
  if (latin1(bytes.subarray(PREAMBLE_BYTES - 4, PREAMBLE_BYTES)) === 'DICM') return PREAMBLE_BYTES;
  // With no preamble, a file opens in group 2 or 8, and soon names its class or transfer syntax.
  const opensGroup = [0x0200, 0x0800, 0x0008].includes((bytes[0] << 8) | bytes[1]);
  return opensGroup && latin1(bytes.subarray(0, 1024)).includes('1.2.840.10008.') ? 0 : undefined;
}
