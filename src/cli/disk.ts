import { readdirSync, statSync, type Stats } from 'node:fs';
import { access, constants, mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, resolve, sep } from 'node:path';
import type { Data, DataKind, Opened } from '../core/data';
import { aboutFile, FileError } from '../core/errors';
import { isAddress, openAddress } from '../io/address';
import { MAX_FILES, type Files } from '../io/files';
import type { OpenOptions } from '../io/importer';
import { open } from '../io/open';
import { writeData, writerFor, type OutputFile } from '../io/write';
import { DiskBlob } from './disk-blob';
import { printNote } from './progress';

/** A path as `Files` spell it. */
export const treePath = (path: string): string => resolve(path).replaceAll(sep, '/');

function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

/** The files below `root`. Links are followed, and each folder is entered once. */
function filesBelow(root: string): string[] {
  const files: string[] = [];
  const entered = new Set<string>();
  const pending = [root];
  for (const path of pending) {
    const stats = statOf(path);
    if (stats?.isFile() && path !== root) files.push(path);
    const identity = `${stats?.dev} ${stats?.ino}`;
    if (!stats?.isDirectory() || entered.has(identity)) continue;
    entered.add(identity);
    for (const name of readdirSync(path)) pending.push(`${path}/${name}`);
    if (pending.length > MAX_FILES)
      throw new FileError(root, `it holds more than ${MAX_FILES} files`);
  }
  return files;
}

export const diskFiles: Files = {
  async get(path) {
    const stats = statOf(path);
    return stats?.isFile() ? new DiskBlob(path, 0, stats.size) : undefined;
  },
  list: (folder) => aboutFile(folder, async () => filesBelow(folder)),
};

/** Opens a file, a folder, an archive or an address, as the user typed it. */
export const openInput = (path: string, options: OpenOptions = {}): Promise<Opened[]> =>
  isAddress(path) ? openAddress(path, options) : open(diskFiles, treePath(path), options);

/** Fails now, and not after the work is done, if a file cannot be made at `path`. */
export async function checkWritable(path: string): Promise<void> {
  await access(dirname(path), constants.W_OK).catch(() => {
    throw new FileError(path, 'its folder is missing or cannot be written to');
  });
  if (statOf(path)?.isDirectory() && readdirSync(path).length > 0) {
    throw new FileError(path, 'this is a folder that holds files already');
  }
}

export async function checkOutput(kind: DataKind, path: string): Promise<void> {
  writerFor(kind, path);
  await checkWritable(path);
}

/** Writes all of `files` under other names first, so that a failure leaves no partial output. */
export async function writeFiles(files: readonly OutputFile[]): Promise<void> {
  const partial = (path: string): string => `${path}.${process.pid}.partial`;
  const outputOf = ({ path, inOwnFolder }: OutputFile): string =>
    inOwnFolder ? dirname(path) : path;
  const outputs = new Set(files.map(outputOf));
  try {
    for (const file of files) {
      const output = outputOf(file);
      await aboutFile(file.path, async () => {
        if (file.inOwnFolder) await mkdir(partial(output), { recursive: true });
        await writeFile(
          partial(output) + file.path.slice(output.length),
          file.parts ?? file.blob.stream(),
        );
      });
    }
    for (const path of outputs) await aboutFile(path, () => rename(partial(path), path));
  } finally {
    await Promise.all(
      [...outputs].map((path) => rm(partial(path), { force: true, recursive: true })),
    );
  }
}

/** The files that hold `data` in the format that `path` names. Prints what the format loses. */
export async function filesFor(data: Data, path: string): Promise<OutputFile[]> {
  const files = await aboutFile(path, () => writeData(data, treePath(path)));
  // A data file may be replaced along with its header, but not if it belongs to another.
const taken = statOf(path) ? undefined : files.find((file) => statOf(file.path));
if (taken) throw new FileError(path, `its data file ${taken.path} exists already`);
files.flatMap(({ notes = [] }) => notes).forEach(printNote);
  return files;
}
