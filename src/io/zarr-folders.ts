import { aboutFile } from '../core/errors';
import type { Candidate } from './candidate';
import { baseName, folderOf, joinPath, type Files } from './files';

/** Where Zarr 2 and Zarr 3 keep the attributes of a group. */
const ATTRIBUTE_FILES = ['.zattrs', 'zarr.json'];

async function holdsPyramid(files: Files, folder: string): Promise<boolean> {
  for (const name of ATTRIBUTE_FILES) {
    const attributes = await files.get(joinPath(folder, name));
    if ((await attributes?.text())?.includes('"multiscales"')) return true;
  }
  return false;
}

/** The OME-Zarr images that `folders` are. */
export async function zarrCandidates(
  files: Files,
  folders: Iterable<string>,
): Promise<Candidate[]> {
  const candidates: Candidate[] = [];
  for (const folder of folders) {
    if (!(await holdsPyramid(files, folder))) continue;
    candidates.push({
      name: baseName(folder) || 'OME-Zarr',
      details: ['OME-Zarr'],
      paths: [folder],
      role: 'file',
      slices: 1,
      read: (options) =>
        aboutFile(folder, async () =>
          (await import('./formats/zarr')).readZarr(files, folder, options),
        ),
    });
  }
  return candidates;
}

/** The folders of Zarr groups and arrays among the files at `paths`. */
export const zarrFolders = (paths: readonly string[]): Set<string> =>
  new Set(paths.filter((path) => ATTRIBUTE_FILES.includes(baseName(path))).map(folderOf));
