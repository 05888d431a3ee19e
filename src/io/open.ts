import type { Opened } from '../core/data';
import { FileError } from '../core/errors';
import { warning } from '../core/note';
import { withArchives } from './archives';
import { choose, readAll, type Candidate } from './candidate';
import { ACQUISITION_IMPORTERS, COMPANION_IMPORTERS, importAll, scanCandidates } from './described';
import { findDicom } from './dicom/find';
import { folderOf, hasExtension, isHidden, naturalOrder, type Files } from './files';
import type { OpenOptions } from './importer';
import { fileCandidate, looseCandidates, RAW_EXTENSIONS } from './loose-images';
import { readProjections } from './scan/describe';
import { zarrCandidates, zarrFolders } from './zarr-folders';

/** What a set of files holds. */
interface Contents {
  candidates: Candidate[];
  /** What had to be read to be recognised. */
  opened: Opened[];
  /** Why some of the files cannot be opened. */
  faults: FileError[];
}

const MOST_FAULTS_SHOWN = 5;

const isArchive = (path: string): boolean => hasExtension(path, ['.zip']) && !isHidden(path);

/** Files that give no sign of their format: raw voxels, or one file, whose content may tell. */
function lastResort(files: Files, paths: readonly string[]): Candidate[] {
  const likely = paths.filter(
    (path) => paths.length === 1 || hasExtension(path, [...RAW_EXTENSIONS, '.dcm']),
  );
  return likely.map((path) => fileCandidate(files, path));
}

async function contentsOf(files: Files, listed: string[], options: OpenOptions): Promise<Contents> {
  const pyramids = await zarrCandidates(files, zarrFolders(listed));
  const paths = listed
    .filter((path) => listed.length === 1 || !isHidden(path))
    .filter(
      (path) => !pyramids.some(({ paths: [folder] }) => !folder || path.startsWith(`${folder}/`)),
    )
    .sort(naturalOrder);
  if (options.asProjections) {
    return { candidates: [], opened: await readProjections(files, paths, options), faults: [] };
  }
  const scans = await scanCandidates(files, paths);
  if (scans.length > 0) return { candidates: scans, opened: [], faults: [] };
  const acquired = await importAll(ACQUISITION_IMPORTERS, files, paths, options);
  if (acquired.opened.length > 0) return { candidates: [], ...acquired };

  const faults: FileError[] = [];
  const dicom = await findDicom(files, paths, faults);
  // The images beside a scan that cannot be read are its projections, and would only mislead.
  if (acquired.faults.length > 0 && dicom.candidates.length === 0) throw acquired.faults[0];
  const rest = paths.filter((path) => !dicom.taken.has(path));
  const companions = await importAll(COMPANION_IMPORTERS, files, rest, options);
  const candidates = [...dicom.candidates, ...pyramids, ...looseCandidates(files, rest)];
  faults.push(...acquired.faults, ...companions.faults);
  const isBare = candidates.length + companions.opened.length + faults.length === 0;
  return {
    candidates: isBare ? lastResort(files, rest) : candidates,
    opened: companions.opened,
    faults,
  };
}

async function contentsAt(
  files: Files,
  path: string,
  options: OpenOptions,
): Promise<Contents & { archives: string[] }> {
  // A pyramid is not listed: it has very many files, and a server would not list them.
  const isFile = !/\.zarr(\/|$)/i.test(path) && (await files.get(path)) !== undefined;
  const pyramid = isFile ? [] : await zarrCandidates(files, [path]);
  if (pyramid.length > 0) return { candidates: pyramid, opened: [], faults: [], archives: [] };

  const given = isFile ? [path] : await files.list(path);
  if (given.length === 0)
    throw new FileError(
      path || 'the chosen files',
      'there is no such file, or the folder is empty',
    );
  const archives = given.filter(isArchive);
  if (archives.length === 0) return { ...(await contentsOf(files, given, options)), archives };
  const unpacked = await withArchives(files, archives);
  return { ...(await contentsOf(unpacked, await unpacked.list(path), options)), archives };
}

/** The deepest folder that holds all of `paths`, or the file if there is one. */
function commonPath(paths: readonly string[]): string {
  let common = paths[0];
  while (common && !paths.every((path) => `${path}/`.startsWith(`${common}/`)))
    common = folderOf(common);
  return common;
}

/**
 * Opens the file, folder or zip archive at `path`; the empty path is the whole tree. If only some
 * of the files can be read, those open, with a warning that names the others.
 */
export async function open(
  files: Files,
  path: string,
  options: OpenOptions = {},
): Promise<Opened[]> {
  const { candidates, opened, faults, archives } = await contentsAt(files, path, options);
  const { chosen, notes } = await choose(candidates, options);
  const read = await readAll(chosen, ({ paths }) => commonPath(paths), faults, options);
  const all = [...read, ...opened];
  if (all.length === 0 || (chosen.length > 0 && read.length === 0)) {
    throw faults[0] ?? new FileError(path || 'the chosen files', 'there is no image or scan here');
  }
  const skipped = faults
    .slice(0, MOST_FAULTS_SHOWN)
    .map(({ message }) => warning(`Not opened: ${message}`));
  return all.map((item, index) => ({
    ...item,
    notes: index === 0 ? [...notes, ...skipped, ...item.notes] : item.notes,
    path: archives.find((archive) => `${item.path}/`.startsWith(`${archive}/`)) ?? item.path,
  }));
}
