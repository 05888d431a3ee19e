import { proxy, wrap } from 'comlink';
import { writeData, writersFor, type OutputFile } from '../../io/write';
import type { Decoder } from '../decode.worker';
import type { Engine } from '../engine';

export interface SaveFormat {
  title: string;
  extension: string;
}

export interface FilesApi {
  /** Opens a tree of files, by path, and returns the ids of the new datasets. */
  open(blobs: Map<string, Blob>, onProgress: (share: number) => unknown): Promise<string[]>;
  /** Stops the opening in progress, which then returns no ids. */
  cancelOpen(): void;
  saveFormats(dataset: string): SaveFormat[];
  save(dataset: string, fileName: string): Promise<OutputFile[]>;
}

export function filesApi(engine: Engine): FilesApi {
  let cancel: (() => void) | undefined;
  return {
    async open(blobs, onProgress) {
      cancel?.();
      const worker = new Worker(new URL('../decode.worker.ts', import.meta.url), {
        type: 'module',
      });
      const stopped = new Promise<[]>((resolve, reject) => {
        cancel = () => resolve([]);
        worker.onerror = () => reject(new Error('The file reader stopped unexpectedly.'));
      });
      try {
        const report = proxy((share: number) => void onProgress(share));
        const opened = await Promise.race([wrap<Decoder>(worker).open(blobs, report), stopped]);
        return opened.map((item) => engine.datasets.add(item));
      } finally {
        worker.terminate();
      }
    },
    cancelOpen: () => cancel?.(),
    saveFormats: (dataset) =>
      writersFor(engine.datasets.info(dataset).kind).map(({ title, extension }) => ({
        title,
        extension,
      })),
    save: async (dataset, fileName) => writeData(await engine.datasets.data(dataset), fileName),
  };
}
