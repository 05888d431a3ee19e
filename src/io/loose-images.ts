import { aboutFile, FileError } from '../core/errors';
import { formatSize } from '../core/format';
import { info } from '../core/note';
import { sampleTypeOf } from '../core/samples';
import type { Volume } from '../core/volume';
import { allocate } from './binary';
import type { Candidate } from './candidate';
import { baseName, folderOf, hasExtension, sourceAt, type Files } from './files';
import { readRaw } from './formats/raw';
import type { ReadOptions } from './importer';
import { IMAGE_EXTENSIONS, readImage } from './read-image';

export const RAW_EXTENSIONS = ['.raw', '.bin', '.vol'];

const PICTURE_EXTENSIONS = ['.tif', '.tiff', '.png', '.jpg', '.jpeg'];

/** Fewer numbered pictures than this are images of their own, such as a pair to register. */
const LEAST_STACK = 3;

const shapeOf = ({ grid, components, frames, data }: Volume): string =>
  `${formatSize(grid.size)} ${components > 1 ? 'colours' : 'values'} of ${sampleTypeOf(data)}` +
  (frames > 1 ? ` in ${frames} frames` : '');

/** Pictures as the slices of a volume, or stacks as its frames. */
async function readStack(
  files: Files,
  paths: string[],
  { onProgress, onNote }: ReadOptions,
): Promise<Volume> {
  const first = await readImage(await sourceAt(files, paths[0]));
  const { length } = first.data;
  const data = await aboutFile(folderOf(paths[0]) || paths[0], async () =>
    allocate([length, paths.length], sampleTypeOf(first.data)),
  );
  for (const [index, path] of paths.entries()) {
    const image = index === 0 ? first : await readImage(await sourceAt(files, path));
    if (shapeOf(image) !== shapeOf(first)) {
      throw new FileError(
        path,
        `it has ${shapeOf(image)}, but ${baseName(paths[0])} has ${shapeOf(first)}`,
      );
    }
    data.set(image.data, index * length);
    onProgress?.((index + 1) / paths.length);
  }
  const [columns, rows, depth] = first.grid.size;
  if (depth > 1) return { ...first, data, frames: first.frames * paths.length };
  const gap = `${first.grid.spacingMm[2]} mm apart`;
  onNote?.(info(`${paths.length} images were stacked in the order of their names, ${gap}.`));
  return { ...first, data, grid: { ...first.grid, size: [columns, rows, paths.length] } };
}

function stackCandidate(files: Files, paths: string[]): Candidate {
  return {
    name: baseName(folderOf(paths[0])) || baseName(paths[0]),
    details: [`${baseName(paths[0])} and ${paths.length - 1} more`],
    paths,
    role: 'file',
    slices: paths.length,
    read: (options) => readStack(files, paths, options),
  };
}

/** One file as an image, whatever its name. */
export function fileCandidate(files: Files, path: string): Candidate {
  return {
    name: baseName(path),
    details: folderOf(path) ? [baseName(folderOf(path))] : [],
    paths: [path],
    role: 'file',
    slices: 1,
    async read(options) {
      const source = await sourceAt(files, path);
      const isRaw = hasExtension(path, RAW_EXTENSIONS);
      return isRaw ? aboutFile(path, () => readRaw(source, options)) : readImage(source, options);
    },
  };
}

/** The images among `paths`, which are in natural order. Numbered pictures make one stack. */
export function looseCandidates(files: Files, paths: readonly string[]): Candidate[] {
  const groups = new Map<string, string[]>();
  for (const path of paths.filter((path) => hasExtension(path, IMAGE_EXTENSIONS))) {
    const key = hasExtension(path, PICTURE_EXTENSIONS)
      ? path.replace(/\d+(?=[^/\d]*$)/, '#').toLowerCase()
      : path.replace(/\.(hdr|img)(\.gz)?$/i, '.hdr');
    const group = groups.get(key) ?? [];
    groups.set(key, group);
    // Either file of a NIfTI pair finds the other.
    if (group.length === 0 || !key.endsWith('.hdr')) group.push(path);
  }
  return [...groups.values()].flatMap((group) =>
    group.length >= LEAST_STACK
      ? stackCandidate(files, group)
      : group.map((path) => fileCandidate(files, path)),
  );
}
