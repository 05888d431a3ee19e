import { readdirSync, renameSync, rmSync, statSync, type Stats } from 'node:fs';
import { access, constants, mkdir, writeFile } from 'node:fs/promises';
import { dirname, resolve, sep } from 'node:path';
import type { Data, DataKind, Opened } from '../core/data';
import { aboutFile, FileError } from '../core/errors';
import { isAddress, openAddress } from '../io/address';
import { MAX_FILES, type Files } from '../io/files';
import type { OpenOptions } from '../io/importer';
import { open } from '../io/open';
import type { Part } from '../io/output';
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

/** A file whose content may be made while it is written. */
export type DiskFile = OutputFile | { path: string; parts: AsyncIterable<Part> };

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Runs `work`, and then `cleanUp`, also if the process is told to stop meanwhile. */
async function withCleanUp(cleanUp: () => void, work: () => Promise<void>): Promise<void> {
  function end(signal?: NodeJS.Signals): void {
    cleanUp();
    for (const name of STOP_SIGNALS) process.off(name, end);
    if (signal) process.kill(process.pid, signal);
  }
  for (const name of STOP_SIGNALS) process.on(name, end);
  await work().finally(end);
}

/** Writes all of `files` under other names first, so that a failure or Ctrl-C changes no output. */
export async function writeFiles(files: readonly DiskFile[]): Promise<void> {
  const partial = (path: string): string => `${path}.${process.pid}.partial`;
  const outputOf = (file: DiskFile): string =>
    'blob' in file && file.inOwnFolder ? dirname(file.path) : file.path;
  const outputs = new Set(files.map(outputOf));
  const removePartials = (): void =>
    outputs.forEach((path) => rmSync(partial(path), { force: true, recursive: true }));

  await withCleanUp(removePartials, async () => {
    for (const file of files) {
      const output = outputOf(file);
      await aboutFile(file.path, async () => {
        if (output !== file.path) await mkdir(partial(output), { recursive: true });
        await writeFile(
          partial(output) + file.path.slice(output.length),
          file.parts ?? (file as OutputFile).blob.stream(),
        );
      });
    }
    // With no wait between them, no signal is heard between a header and its data file.
    const renames = [...outputs].map((path) =>
      aboutFile(path, async () => renameSync(partial(path), path)),
    );
    await Promise.all(renames);
  });
}

/** The files that hold `data` in the format that `path` names. Prints what the format loses. */
export async function filesFor(
  data: Data,
  path: string,
  onNote = printNote,
): Promise<OutputFile[]> {
  const files = await aboutFile(path, () => writeData(data, treePath(path)));
  // A data file may be replaced along with its header, but not if it belongs to another.
  const taken = statOf(path) ? undefined : files.find((file) => statOf(file.path));
  if (taken) throw new FileError(path, `its data file ${taken.path} exists already`);
  files.flatMap(({ notes = [] }) => notes).forEach((note) => onNote(note));
  return files;
}
