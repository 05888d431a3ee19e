import { aboutFile, InputError } from '../core/errors';
import type { Volume } from '../core/volume';
import { hasExtension, type Source } from './files';
import { readMetaImage } from './formats/metaimage';
import { readNifti } from './formats/nifti';
import { readNpy } from './formats/npy';
import { readNrrd } from './formats/nrrd';
import type { ReadOptions } from './importer';

interface ImageReader {
  extensions: readonly string[];
  /** Lets a large decoder be fetched only when such a file is opened. */
  load(): Promise<(source: Source, options: ReadOptions) => Promise<Volume>>;
}

const READERS: readonly ImageReader[] = [
  {
    extensions: ['.nii', '.nii.gz', '.hdr', '.hdr.gz', '.img', '.img.gz'],
    load: async () => readNifti,
  },
  { extensions: ['.nrrd', '.nhdr'], load: async () => readNrrd },
  { extensions: ['.npy'], load: async () => readNpy },
  { extensions: ['.mha', '.mhd'], load: async () => readMetaImage },
  { extensions: ['.tif', '.tiff'], load: async () => (await import('./formats/tiff')).readTiff },
  { extensions: ['.png'], load: async () => (await import('./formats/png')).readPng },
];

export const IMAGE_EXTENSIONS = READERS.flatMap((reader) => reader.extensions);

export function readImage(source: Source, options: ReadOptions = {}): Promise<Volume> {
  return aboutFile(source.path, async () => {
    const reader = READERS.find(({ extensions }) => hasExtension(source.path, extensions));
    if (!reader) throw new InputError(`this is none of ${IMAGE_EXTENSIONS.join(', ')}`);
    return (await reader.load())(source, options);
  });
}
