import { column } from '../../core/affine';
import { indexToWorld } from '../../core/grid';
import { sampleTypeOf } from '../../core/samples';
import type { Label, Volume } from '../../core/volume';

const oneLine = (text: string): string => text.replace(/\p{Cc}/gu, ' ');

/** The keys by which 3D Slicer names and colours a segment. */
function segmentKeys({ value, name, colour }: Label, index: number): string[] {
  return [
    `ID:=Segment_${value}`,
    `Name:=${oneLine(name)}`,
    `LabelValue:=${value}`,
    'Layer:=0',
    `Color:=${colour.map((channel) => (channel / 255).toFixed(4)).join(' ')}`,
  ].map((key) => `Segment${index}_${key}`);
}

/** The header of `volume`, up to the blank line. As in ITK, time is a fourth axis of space. */
export function nrrdHeader(volume: Volume, encoding: 'raw' | 'gzip'): string {
  const { grid, components, frames, content, unit, labels = [] } = volume;
  const toWorld = indexToWorld(grid);
  const vector = (values: readonly number[], time = 0): string =>
    `(${(frames > 1 ? [...values, time] : values).join(',')})`;

  const axes = grid.size.map((size, axis) => ({
    size,
    kind: 'domain',
    direction: vector(column(toWorld, axis)),
  }));
  if (frames > 1) {
    const direction = vector([0, 0, 0], volume.frameIntervalS ?? 1);
    axes.push({ size: frames, kind: 'domain', direction });
  }
  if (components > 1) {
    const kind = content === 'colour' ? 'RGB-color' : 'vector';
    axes.unshift({ size: components, kind, direction: 'none' });
  }
  return [
    'NRRD0005',
    `type: ${sampleTypeOf(volume.data).replace('float64', 'double').replace('float32', 'float')}`,
    `dimension: ${axes.length}`,
    `space: left-posterior-superior${frames > 1 ? '-time' : ''}`,
    `sizes: ${axes.map(({ size }) => size).join(' ')}`,
    `space directions: ${axes.map(({ direction }) => direction).join(' ')}`,
    `kinds: ${axes.map(({ kind }) => kind).join(' ')}`,
    'endian: little',
    `encoding: ${encoding}`,
    `space origin: ${vector(grid.originMm)}`,
    ...(unit ? [`sample units: "${oneLine(unit)}"`] : []),
    ...labels.flatMap(segmentKeys),
    '',
  ].join('\n');
}
