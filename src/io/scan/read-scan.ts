import { aboutFile, InputError } from '../../core/errors';
import type { Scan } from '../../core/scan';
import { resolvePath, type Source } from '../files';
import { imagePaths, meanImage, noImagesAt, readFrames, rowsAsFrames } from './frames';
import { geometryOf, parseScanFile, statedSize, type ScanFile } from './scan-file';

type OnProgress = (share: number) => void;

/** Reads the images that `file` names, relative to `source`. It may state a geometry alone. */
export async function scanFromFile(
  source: Source,
  file: ScanFile,
  onProgress?: OnProgress,
): Promise<Scan> {
  const { projections = '', values = 'line integral' } = file;
  const pathOf = (reference: string): string => resolvePath(source.path, reference);
  const path = pathOf(projections);
  const except = [file.flat ?? [], file.dark ?? []].flat().map(pathOf);

  const size = statedSize(file);
  if (size && (!projections || (await imagePaths(source.files, path, except)).length === 0)) {
    const reason = projections ? noImagesAt('projections', path) : '"projections" is missing';
    const missing = `${source.path}: ${reason}`;
    return { kind: 'scan', geometry: geometryOf(file, size), values, views: [], missing };
  }

  const stored = await readFrames(source.files, path, { key: 'projections', except, onProgress });
  const isSinogram = stored.images.length === 1 && file.views !== 1;
  const { columns, rows, images } = isSinogram ? rowsAsFrames(stored) : stored;
  const geometry = geometryOf(file, { columns, rows, views: images.length });

  async function meanOf(key: 'flat' | 'dark'): Promise<Float32Array | undefined> {
    const reference = file[key];
    if (reference === undefined) return undefined;
    const read = await readFrames(source.files, pathOf(reference), { key });
    const frames = rows === 1 ? rowsAsFrames(read) : read;
    if (frames.columns !== columns || frames.rows !== rows) {
      throw new InputError(
        `"${key}" is ${read.columns} × ${read.rows}, but the detector is ${columns} × ${rows}`,
      );
    }
    return meanImage(frames.images);
  }

  return {
    kind: 'scan',
    geometry,
    values,
    views: images,
    flat: await meanOf('flat'),
    dark: await meanOf('dark'),
    airIntensity: file.airIntensity,
  };
}

/** Reads a scan file and the images that it names. */
export function readScan(source: Source, onProgress?: OnProgress): Promise<Scan> {
  return aboutFile(source.path, async () =>
    scanFromFile(source, parseScanFile(await source.blob.text()), onProgress),
  );
}
