import { aboutFile, InputError } from '../../core/errors';
import type { Scan } from '../../core/scan';
import { resolvePath, type Source } from '../files';
import { meanImage, readFrames, rowsAsFrames } from './frames';
import { geometryOf, parseScanFile } from './scan-file';

/** Reads a scan file and the images that it names. */
export function readScan(source: Source, onProgress?: (share: number) => void): Promise<Scan> {
  return aboutFile(source.path, async () => {
    const file = parseScanFile(await source.blob.text());
    const pathOf = (reference: string): string => resolvePath(source.path, reference);

    const stored = await readFrames(source.files, pathOf(file.projections), {
      key: 'projections',
      except: [file.flat ?? [], file.dark ?? []].flat().map(pathOf),
      onProgress,
    });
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
      values: file.values,
      views: images,
      flat: await meanOf('flat'),
      dark: await meanOf('dark'),
      airIntensity: file.airIntensity,
    };
  });
}
