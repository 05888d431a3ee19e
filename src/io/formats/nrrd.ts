import { fromColumns } from '../../core/affine';
import { InputError } from '../../core/errors';
import type { Grid } from '../../core/grid';
import { cross, normalise, vec3, type Vec3 } from '../../core/vec';
import type { ImageHeader, Label, Volume } from '../../core/volume';
import { permuteAxes } from '../arrays';
import { readStart } from '../binary';
import { channelVolume } from '../channels';
import { dataFiles } from '../data-files';
import type { Source } from '../files';
import type { ReadOptions } from '../importer';
import { mmPerUnit, placedGrid } from '../placement';
import { readVoxels } from '../voxels';
import { NrrdHeader } from './nrrd-header';

const MAX_SKIPPED_LINE_BYTES = 1 << 20;

async function afterLines(blob: Blob, lines: number): Promise<Blob> {
  if (!lines) return blob;
  const start = await readStart(blob, MAX_SKIPPED_LINE_BYTES);
  let at = 0;
  for (let line = 0; line < lines; line++) {
    at = start.indexOf(0x0a, at) + 1;
    if (at === 0) throw new InputError(`the data has fewer than the ${lines} lines to skip`);
  }
  return blob.slice(at);
}

/** The axes that run through space. The others list components or frames. */
function spatialAxes(header: NrrdHeader, rank: number): number[] {
  const directions = header.vectors('space directions');
  const kinds = header.words('kinds');
  const isSpatial = (axis: number): boolean =>
    directions.length > 0
      ? directions[axis] !== undefined
      : /^(domain|space|none|\?+|)$/.test(kinds[axis] ?? '');
  return [...Array(rank).keys()].filter(isSpatial).slice(0, 3);
}

/** The signs that turn coordinates of the named space into LPS. */
function signsToLps(space: string): Vec3 {
  if (/^(ras|right-anterior-superior)/.test(space)) return [-1, -1, 1];
  return /^(las|left-anterior-superior)/.test(space) ? [1, -1, 1] : [1, 1, 1];
}

function gridOf(header: NrrdHeader, extents: readonly number[], axes: number[]): Grid {
  const signs = signsToLps(header.words('space')[0] ?? '');
  const mm = mmPerUnit(header.words('space units')[0] ?? header.words('units')[0]) ?? 1;
  const toLps = (vector: readonly number[]): Vec3 => vec3((i) => (vector[i] ?? 0) * signs[i] * mm);

  const directions = header.vectors('space directions');
  const spacings = header.numbers('spacings');
  const [x, y, z] = [0, 1, 2].map((i) =>
    toLps(directions[axes[i]] ?? vec3((row) => (row === i ? spacings[axes[i]] || 1 : 0))),
  );
  const mins = header.numbers('axis mins');
  const origin = header.vectors('space origin')[0] ?? axes.map((axis) => mins[axis] || 0);
  const isSliceInSpace = axes.length === 2 && directions[axes[0]]?.length === 3;
  return placedGrid(
    axes.map((axis) => extents[axis]),
    fromColumns(x, y, isSliceInSpace ? normalise(cross(x, y)) : z, toLps(origin)),
  );
}

/** The segments of a 3D Slicer `.seg.nrrd`. */
function segmentsOf(keys: Map<string, string>): Label[] {
  const labels: Label[] = [];
  for (let n = 0; keys.has(`Segment${n}_ID`) || keys.has(`Segment${n}_Name`); n++) {
    const colour = keys.get(`Segment${n}_Color`)?.split(' ') ?? [];
    labels.push({
      value: Number(keys.get(`Segment${n}_LabelValue`) ?? 1),
      name: keys.get(`Segment${n}_Name`) ?? `Segment ${n + 1}`,
      colour: vec3((channel) => Math.round(255 * Number(colour[channel] ?? 1))),
    });
  }
  return labels;
}

function describe(header: NrrdHeader, channelKind: string): Partial<ImageHeader> {
  const labels = segmentsOf(header.keys);
  if (labels.length > 0) return { content: 'labels', labels };
  if (/color/.test(channelKind)) return { content: 'colour' };
  if (/^(list|time)$/.test(channelKind)) return { content: 'intensity' };
  const unit = header.text('sample units')?.replaceAll('"', '');
  return unit ? { unit } : {};
}

export async function readNrrd(source: Source, options: ReadOptions): Promise<Volume> {
  const header = await NrrdHeader.read(source.blob);
  const layout = header.layout();
  const { extents } = layout;
  const axes = spatialAxes(header, extents.length);
  const grid = gridOf(header, extents, axes);

  const reference = header.text('data file');
  const files = reference ? await dataFiles(source, reference, header.rest) : [header.rest];
  const [lines] = header.numbers('line skip');
  const blobs = await Promise.all(files.map((blob) => afterLines(blob, lines)));
  const stored = await readVoxels(blobs, layout, options);

  const kinds = header.words('kinds');
  const others = [...extents.keys()].filter((axis) => !axes.includes(axis));
  const channel = others.find((axis) => axis === 0 || /vector|color/.test(kinds[axis] ?? ''));
  const frames = others.filter((axis) => axis !== channel);
  const order = channel === undefined ? [...axes, ...frames] : [channel, ...axes, ...frames];
  const described = describe(header, kinds[channel ?? -1] ?? '');
  const interval =
    header.vectors('space directions')[frames[0]]?.[3] ?? header.numbers('spacings')[frames[0]];
  if (interval > 0) described.frameIntervalS = interval;
  const channels = channel === undefined ? 1 : extents[channel];
  return channelVolume(grid, permuteAxes(stored, extents, order), channels, described);
}
