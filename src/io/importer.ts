import type { Opened } from '../core/data';
import type { Source } from './files';

export interface OpenOptions {
  onProgress?: (share: number) => void;
}

/** Reads one format of data other than images. */
export interface Importer {
  extensions: readonly string[];
  /** Gives nothing if the file has one of the extensions but is of another format. */
  read(source: Source, options: OpenOptions): Promise<Opened[] | undefined>;
}
