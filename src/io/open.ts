import type { Opened } from '../core/data';
import { aboutFile, FileError } from '../core/errors';
import { baseName, folderOf, hasExtension, isHidden, sourceAt, type Files } from './files';
import type { OpenOptions } from './importer';
import { readImage } from './read-image';
import { SCAN_IMPORTERS } from './scan/importers';
import { readScan } from './scan/read-scan';
import { TRANSFORM_IMPORTERS } from './transform/formats';

const IMPORTERS = [...SCAN_IMPORTERS, ...TRANSFORM_IMPORTERS];

/** The one file that stands for a folder: its scan file, or all that it holds. */
async function entryOf(files: Files, folder: string): Promise<string> {
  const paths = (await files.list(folder)).filter((path) => !isHidden(path));
  if (paths.length === 1) return paths[0];
  const described = paths.filter((path) => hasExtension(path, ['.json']));
  const named = described.filter((path) => baseName(path).toLowerCase() === 'scan.json');
  const candidates = named.length > 0 ? named : described;
  if (candidates.length === 1) return candidates[0];

  const where = folder || 'the chosen files';
  if (paths.length === 0) throw new FileError(where, 'there is no such file or folder');
  if (candidates.length === 0) throw new FileError(where, 'there is no scan file (.json) here');
  throw new FileError(where, `there are several scan files; open one: ${candidates.join(', ')}`);
}

/** Opens the file or folder at `path`. The empty path is the whole tree. */
export async function open(
  files: Files,
  path: string,
  options: OpenOptions = {},
): Promise<Opened[]> {
  const source = await sourceAt(files, (await files.get(path)) ? path : await entryOf(files, path));
  for (const { extensions, read } of IMPORTERS) {
    if (!hasExtension(source.path, extensions)) continue;
    const opened = await aboutFile(source.path, () => read(source, options));
    if (opened) return opened;
  }
  if (!hasExtension(source.path, ['.json'])) {
    return [{ name: baseName(source.path), data: await readImage(source), notes: [] }];
  }
  const stem = baseName(source.path).slice(0, -'.json'.length);
  const name = (stem.toLowerCase() === 'scan' && baseName(folderOf(source.path))) || stem;
  return [{ name, data: await readScan(source, options.onProgress), notes: [] }];
}
