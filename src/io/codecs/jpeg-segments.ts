import { InputError } from '../../core/errors';

export const MARKER = { huffman: 0xc4, lossless: 0xc3, scan: 0xda, quantiser: 0xdb, restart: 0xdd };

interface Segment {
  marker: number;
  body: Uint8Array;
}

export interface JpegHeader {
  /** The marker of the frame header, which names the process. */
  process: number;
  bits: number;
  width: number;
  height: number;
  components: number;
  /** Every segment up to and including the first scan's header. */
  segments: Segment[];
  /** The bytes that follow them. */
  coded: Uint8Array;
}

export const damagedJpeg = (): InputError =>
  new InputError('its JPEG data is cut short or damaged');

export const uint16At = (bytes: Uint8Array, at: number): number => (bytes[at] << 8) | bytes[at + 1];

export const bodiesOf = ({ segments }: JpegHeader, wanted: number): Uint8Array[] =>
  segments.filter(({ marker }) => marker === wanted).map(({ body }) => body);

const isFrameHeader = ({ marker }: Segment): boolean =>
  marker >> 4 === 0xc && ![MARKER.huffman, 0xc8, 0xcc].includes(marker);

export function parseJpegHeader(bytes: Uint8Array): JpegHeader {
  if (uint16At(bytes, 0) !== 0xffd8) throw new InputError('this is no JPEG data');
  const segments: Segment[] = [];
  let at = 2;
  while (segments.at(-1)?.marker !== MARKER.scan) {
    if (bytes[at] !== 0xff) throw damagedJpeg();
    while (bytes[at] === 0xff) at++;
    const end = at + 1 + uint16At(bytes, at + 1);
    segments.push({ marker: bytes[at], body: bytes.subarray(at + 3, end) });
    at = end;
  }
  const frame = segments.find(isFrameHeader);
  const coded = bytes.subarray(at);
  const isWhole = coded.findLastIndex((byte, i) => byte === 0xd9 && coded[i - 1] === 0xff) > 0;
  if (!frame || !isWhole) throw damagedJpeg();
  const { marker: process, body } = frame;
  const [height, width] = [uint16At(body, 1), uint16At(body, 3)];
  return { process, bits: body[0], width, height, components: body[5], segments, coded };
}
