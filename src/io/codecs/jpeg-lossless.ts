// Lossless JPEG (ITU-T T.81, annex H): each sample is a prediction from its neighbours to the
// left (a), above (b) and above left (c), plus a Huffman-coded difference, modulo 2¹⁶.

import { InputError } from '../../core/errors';
import { BitReader, huffmanTables, restartInterval } from './jpeg-huffman';
import { bodiesOf, damagedJpeg, MARKER, type JpegHeader } from './jpeg-segments';

const PREDICTORS: Record<number, ((a: number, b: number, c: number) => number) | undefined> = {
  1: (a) => a,
  2: (_, b) => b,
  3: (_, __, c) => c,
  4: (a, b, c) => a + b - c,
  5: (a, b, c) => a + ((b - c) >> 1),
  6: (a, b, c) => b + ((a - c) >> 1),
  7: (a, b) => (a + b) >> 1,
};

export function decodeJpegLossless(header: JpegHeader): Uint16Array {
  const { bits, width, height, components } = header;
  const [scan] = bodiesOf(header, MARKER.scan);
  if (scan[0] !== components) {
    throw new InputError('lossless JPEG with a scan for each colour is not supported');
  }
  const defined = huffmanTables(header);
  const tables = Array.from({ length: components }, (_, c) => defined[scan[2 + 2 * c] >> 4]).filter(
    (table) => table !== undefined,
  );
  const predict = PREDICTORS[scan[1 + 2 * components]];
  const droppedBits = scan[3 + 2 * components] & 15;
  if (!predict || tables.length < components) throw damagedJpeg();

  const stride = width * components;
  const samples = new Uint16Array(stride * height);
  const reader = new BitReader(header.coded);
  const rowsBetweenRestarts = Math.ceil(restartInterval(header) / width);
  for (let y = 0; y < height; y++) {
    const isFirstRow = y % rowsBetweenRestarts === 0;
    if (isFirstRow && y > 0) reader.skipRestartMarker();
    for (let i = 0, at = y * stride; i < stride; i++, at++) {
      const left = at - components;
      let predicted;
      if (i < components)
        predicted = isFirstRow ? 1 << (bits - droppedBits - 1) : samples[at - stride];
      else if (isFirstRow) predicted = samples[left];
      else predicted = predict(samples[left], samples[at - stride], samples[left - stride]);
      samples[at] = predicted + reader.signed(reader.symbol(tables[i % components]));
    }
  }
  return droppedBits > 0 ? samples.map((sample) => sample << droppedBits) : samples;
}
