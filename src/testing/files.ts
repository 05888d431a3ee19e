import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { memoryFiles } from '../io/files';

/** A path in the public test data, which lies beside the checkout or at `TOMOLUX_DATA`. */
export function dataPath(relative) {
  const path = resolve(process.env.TOMOLUX_DATA ?? '../shared/data', relative);
  if (!existsSync(path)) throw new Error(`Test data is missing: ${path}`);
  return path;
}

/** A tree of files from a map of path to text, bytes or blob. */
export const filesOf = (contents) =>
  memoryFiles(new Map(Object.entries(contents).map(([path, part]) => [path, new Blob([part])])));

const scratch = [];

export function removeScratchFolders() {
  for (const folder of scratch.splice(0)) rmSync(folder, { recursive: true, force: true });
}

process.on('exit', removeScratchFolders);

/** A new folder, removed when the test file or the process ends. */
export function scratchFolder() {
  scratch.push(mkdtempSync(join(tmpdir(), 'tomolux-')));
  return scratch.at(-1);
}
