import { expose, transfer } from 'comlink';
import type { Opened } from '../core/data';
import { memoryFiles } from '../io/files';
import { open } from '../io/open';

/** The buffers behind all typed arrays in `value`. */
function buffersIn(value: unknown): ArrayBufferLike[] {
  if (ArrayBuffer.isView(value)) return [value.buffer];
  return typeof value === 'object' && value ? Object.values(value).flatMap(buffersIn) : [];
}

const decoder = {
  async open(blobs: Map<string, Blob>, onProgress: (share: number) => void): Promise<Opened[]> {
    const opened = await open(memoryFiles(blobs), '', { onProgress });
    return transfer(opened, [...new Set(buffersIn(opened))]);
  },
};

export type Decoder = typeof decoder;

expose(decoder);
