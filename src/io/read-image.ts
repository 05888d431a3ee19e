import { aboutFile, InputError } from '../core/errors';
import type { Volume } from '../core/volume';
import { hasExtension, type Source } from './files';
import { readMetaImage } from './formats/metaimage';

interface ImageReader {
  extensions: readonly string[];
  /** Lets a large decoder be fetched only when such a file is opened. */
  load(): Promise<(source: Source) => Promise<Volume>>;
}

const READERS: readonly ImageReader[] = [
  { extensions: ['.mha', '.mhd'], load: async () => readMetaImage },
  { extensions: ['.tif', '.tiff'], load: async () => (await import('./formats/tiff')).readTiff },
  { extensions: ['.png'], load: async () => (await import('./formats/png')).readPng },
];

export const IMAGE_EXTENSIONS = READERS.flatMap((reader) => reader.extensions);

export function readImage(source: Source): Promise<Volume> {
  return aboutFile(source.path, async () => {
    const reader = READERS.find(({ extensions }) => hasExtension(source.path, extensions));
    if (!reader) throw new InputError(`this is none of ${IMAGE_EXTENSIONS.join(', ')}`);
    return (await reader.load())(source);
  });
}
