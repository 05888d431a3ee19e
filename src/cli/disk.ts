import { openAsBlob } from 'node:fs';
import { access, constants, readdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join, resolve, sep } from 'node:path';
import type { Data, DataKind } from '../core/data';
import { aboutFile, FileError } from '../core/errors';
import type { Files } from '../io/files';
import { writeData, writerFor, type OutputFile } from '../io/write';

/** A path as `Files` spell it. */
export const treePath = (path: string): string => resolve(path).replaceAll(sep, '/');

const statOf = (path: string): Promise<Awaited<ReturnType<typeof stat>> | undefined> =>
  stat(path).catch(() => undefined);

export const diskFiles: Files = {
  get: async (path) => ((await statOf(path))?.isFile() ? openAsBlob(path) : undefined),
  async list(folder) {
    if (!(await statOf(folder))?.isDirectory()) return [];
    const entries = await readdir(folder, { recursive: true, withFileTypes: true });
    return entries
      .filter((entry) => !entry.isDirectory())
      .map((entry) => treePath(join(entry.parentPath, entry.name)));
  },
};

/** Fails now, and not after the work is done, if a file cannot be made at `path`. */
export async function checkWritable(path: string): Promise<void> {
  await access(dirname(path), constants.W_OK).catch(() => {
    throw new FileError(path, 'its folder is missing or cannot be written to');
  });
}

export async function checkOutput(kind: DataKind, path: string): Promise<void> {
  writerFor(kind, path);
  await checkWritable(path);
}

/** Writes all of `files` under other names first, so that a failure leaves no partial output. */
export async function writeFiles(files: readonly OutputFile[]): Promise<void> {
  const partial = (path: string): string => `${path}.${process.pid}.partial`;
  try {
    for (const { path, blob } of files) {
      await aboutFile(path, () => writeFile(partial(path), blob.stream()));
    }
    for (const { path } of files) await aboutFile(path, () => rename(partial(path), path));
  } finally {
    await Promise.all(files.map(({ path }) => rm(partial(path), { force: true })));
  }
}

/** The files that hold `data` in the format that `path` names. */
export const filesFor = (data: Data, path: string): Promise<OutputFile[]> =>
  aboutFile(path, () => writeData(data, treePath(path)));
