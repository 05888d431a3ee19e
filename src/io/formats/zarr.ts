import * as zarr from 'zarrita';
import { z } from 'zod';
import { InputError } from '../../core/errors';
import { formatBytes, formatNumber, formatSize } from '../../core/format';
import { plainGrid, type Grid } from '../../core/grid';
import { info } from '../../core/note';
import { bytesOf, SAMPLE_ARRAYS } from '../../core/samples';
import { validate } from '../../core/validate';
import { vec3 } from '../../core/vec';
import { makeVolume, type Volume } from '../../core/volume';
import { permuteAxes, productOf } from '../arrays';
import { checkedByteLength, readStart } from '../binary';
import { joinPath, type Files } from '../files';
import type { ReadOptions } from '../importer';
import { mmPerUnit } from '../placement';
import { storageOf, valuesOf, type StoredType } from '../stored-types';

/** With nobody to ask, the finest level of at most this size is opened. */
const USUAL_BYTES = 2 ** 29;

const PARALLEL_CHUNKS = 6;

const transforms = z
  .array(
    z.object({
      scale: z.array(z.number().positive()).optional(),
      translation: z.array(z.number()).optional(),
    }),
  )
  .default([]);

const axis = z.union([
  z.string().transform((name) => ({ name, unit: undefined })),
  z.object({ name: z.string(), unit: z.string().optional() }),
]);

/** The first pyramid of OME-NGFF 0.1 to 0.5. Before 0.3, the axes were always these five. */
const pyramid = z.object({
  axes: z.array(axis).prefault([...'tczyx']),
  datasets: z.array(z.object({ path: z.string(), coordinateTransformations: transforms })).min(1),
  coordinateTransformations: transforms,
});

type Pyramid = z.output<typeof pyramid>;

type ChunkQueue = ReturnType<NonNullable<zarr.GetOptions['createQueue']>>;

interface Level {
  array: zarr.Array<zarr.DataType>;
  type: StoredType;
  bytes: number;
  grid: Grid;
  /** The array's axes that are x, y and z, and then the others, fastest first. */
  order: number[];
}

function levelOf(array: Level['array'], index: number, image: Pyramid): Level {
  const { axes, datasets, coordinateTransformations: shared } = image;
  const { shape, dtype } = array;
  if (!/^(u?int|float)\d+$/.test(dtype)) throw new InputError(`type ${dtype} is not supported`);
  if (axes.length !== shape.length) throw new InputError('its axes do not match its arrays');
  const spatial = [...'xyz'].map((letter) =>
    axes.findIndex(({ name }) => name.toLowerCase() === letter),
  );
  const steps = [...datasets[index].coordinateTransformations, ...shared];
  const placeMm = (at: number, start: number): number =>
    steps.reduce(
      (place, step) => place * (step.scale?.[at] ?? 1) + (step.translation?.[at] ?? 0),
      start,
    ) * (mmPerUnit(axes[at]?.unit) ?? 1);
  const grid = {
    ...plainGrid(vec3((i) => shape[spatial[i]] ?? 1)),
    originMm: vec3((i) => placeMm(spatial[i], 0)),
    spacingMm: vec3((i) => placeMm(spatial[i], 1) - placeMm(spatial[i], 0)),
  };
  const others = [...shape.keys()].filter((at) => !spatial.includes(at)).reverse();
  const type = dtype as StoredType;
  const bytes = productOf(shape) * SAMPLE_ARRAYS[storageOf(type).word].BYTES_PER_ELEMENT;
  return { array, type, bytes, grid, order: [...spatial.filter((at) => at >= 0), ...others] };
}

async function chooseLevel(levels: Level[], { ask, onNote }: ReadOptions): Promise<Level> {
  if (levels.length === 1) return levels[0];
  const usual = levels.find(({ bytes }) => bytes <= USUAL_BYTES) ?? levels[levels.length - 1];
  const answer = await ask?.({
    kind: 'choice',
    subject: 'level',
    title: 'Choose a resolution',
    help: 'This OME-Zarr image is stored at several levels.',
    several: false,
    choices: levels.map((level, index) => ({
      title: `Level ${index}`,
      details: [
        formatSize(level.grid.size),
        `${formatNumber(level.grid.spacingMm[0], 3)} mm`,
        formatBytes(level.bytes),
      ],
      suggested: level === usual,
    })),
  });
  const index = answer?.[0] ?? levels.indexOf(usual);
  onNote?.(info(`This is level ${index} of 0 to ${levels.length - 1}, where 0 is the finest.`));
  return levels[index];
}

/** Fetches a few chunks at a time, so that they do not pile up in memory. */
function chunkQueue(onProgress?: (share: number) => void): ChunkQueue {
  const tasks: (() => Promise<void>)[] = [];
  let started = 0;
  async function work(): Promise<void> {
    while (started < tasks.length) {
      await tasks[started++]();
      onProgress?.(started / tasks.length);
    }
  }
  return {
    add: (task) => void tasks.push(task),
    onIdle: () => Promise.all(Array.from({ length: PARALLEL_CHUNKS }, work)),
  };
}

function storeOf(files: Files, folder: string): zarr.AsyncReadable {
  // The chunks of a shard are read one after another, and it should be fetched once.
  let last: { key: string; file: Promise<Blob | undefined> } | undefined;
  async function read(key: string, start = 0, length = Infinity): Promise<Uint8Array | undefined> {
    if (last?.key !== key) last = { key, file: files.get(joinPath(folder, key.slice(1))) };
    const blob = (await last.file)?.slice(start);
    return blob && readStart(blob, Math.min(length, blob.size));
  }
  return {
    get: (key) => read(key),
    getRange: (key, range) =>
      'suffixLength' in range
        ? read(key, -range.suffixLength)
        : read(key, range.offset, range.length),
  };
}

/** Reads one level of the OME-Zarr image in `folder`. Channels and time points become frames. */
export async function readZarr(
  files: Files,
  folder: string,
  options: ReadOptions,
): Promise<Volume> {
  const root = zarr.root(storeOf(files, folder));
  const { attrs } = await zarr.open(root, { kind: 'group' });
  const described = (attrs.ome ?? attrs) as Record<string, unknown>;
  const [image] = validate(
    z.object({ multiscales: z.array(pyramid).min(1) }),
    described,
  ).multiscales;
  const arrays = image.datasets.map(({ path }) => zarr.open(root.resolve(path), { kind: 'array' }));
  const levels = (await Promise.all(arrays)).map((array, index) => levelOf(array, index, image));

  const { array, type, grid, order } = await chooseLevel(levels, options);
  for (const extents of [array.shape, array.chunks])
    checkedByteLength(extents, storageOf(type).word);
  const createQueue = (): ChunkQueue => chunkQueue(options.onProgress);
  const { data, shape, stride } = await zarr.get(array, null, { createQueue });
  const stored = [...shape.keys()].sort((a, b) => stride[a] - stride[b]);
  const values = permuteAxes(
    valuesOf(bytesOf(data as ArrayBufferView).buffer, type, false),
    stored.map((at) => shape[at]),
    order.map((at) => stored.indexOf(at)),
  );
  return makeVolume(grid, values, {
    frames: productOf(shape) / productOf(grid.size),
    content: 'image-label' in described ? 'labels' : 'intensity',
  });
}
