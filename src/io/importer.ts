import type { Opened } from '../core/data';
import type { Note } from '../core/note';
import type { Source } from './files';
import type { Ask } from './question';

export interface OpenOptions {
  onProgress?: (share: number) => void;
  ask?: Ask;
}

/** What the reader of one image is given. */
export interface ReadOptions extends OpenOptions {
  onNote?: (note: Note) => void;
}

/** Reads one format of data other than images. */
export interface Importer {
  extensions: readonly string[];
  /** Gives nothing if the file has one of the extensions but is of another format. */
  read(source: Source, options: OpenOptions): Promise<Opened[] | undefined>;
}
