import type { Data, DataKind } from '../core/data';
import { FileError } from '../core/errors';
import { bytesOf } from '../core/samples';
import type { Volume } from '../core/volume';
import { baseName, hasExtension } from './files';
import { metaImageHeader, writeMetaImage } from './formats/metaimage';
import { writeNifti } from './formats/nifti-write';
import { writeNpy } from './formats/npy';
import { nrrdHeader } from './formats/nrrd-write';
import { TRANSFORM_WRITERS } from './transform/formats';

export interface OutputFile {
  path: string;
  blob: Blob;
}

export interface Writer<D extends Data = Data> {
  title: string;
  kind: D['kind'];
  extension: string;
  /** The file at `path`, and any that go with it. */
  write(data: D, path: string): Promise<OutputFile[]>;
}

const gzip = (blob: Blob): Promise<Blob> =>
  new Response(blob.stream().pipeThrough(new CompressionStream('gzip'))).blob();

const IMAGE_WRITERS: readonly Writer<Volume>[] = [
  {
    title: 'NIfTI, compressed',
    kind: 'image',
    extension: '.nii.gz',
    write: async (volume, path) => [{ path, blob: await gzip(writeNifti(volume)) }],
  },
  {
    title: 'NIfTI',
    kind: 'image',
    extension: '.nii',
    write: async (volume, path) => [{ path, blob: writeNifti(volume) }],
  },
  {
    title: 'NRRD, compressed',
    kind: 'image',
    extension: '.nrrd',
    async write(volume, path) {
      const voxels = await gzip(new Blob([bytesOf(volume.data)]));
      return [{ path, blob: new Blob([nrrdHeader(volume, 'gzip'), '\n', voxels]) }];
    },
  },
  {
    title: 'NumPy array',
    kind: 'image',
    extension: '.npy',
    write: async (volume, path) => [{ path, blob: writeNpy(volume) }],
  },
  {
    title: 'MetaImage',
    kind: 'image',
    extension: '.mha',
    write: async (volume, path) => [{ path, blob: writeMetaImage(volume) }],
  },
  {
    title: 'MetaImage, header and data',
    kind: 'image',
    extension: '.mhd',
    async write(volume, path) {
      const dataPath = path.replace(/mhd$/i, 'raw');
      return [
        { path, blob: new Blob([metaImageHeader(volume, baseName(dataPath))]) },
        { path: dataPath, blob: new Blob([bytesOf(volume.data)]) },
      ];
    },
  },
];

const WRITERS: readonly Writer[] = [...IMAGE_WRITERS, ...TRANSFORM_WRITERS];

export const writersFor = (kind: DataKind): Writer[] =>
  WRITERS.filter((writer) => writer.kind === kind);

/** The writer that the extension of `path` picks. */
export function writerFor(kind: DataKind, path: string): Writer {
  const writers = writersFor(kind);
  const writer = writers.find(({ extension }) => hasExtension(path, [extension]));
  if (writer) return writer;
  const known = writers.map(({ extension }) => extension).join(', ');
  throw new FileError(path, `the extension picks the format, and must be one of ${known}`);
}

export const writeData = (data: Data, path: string): Promise<OutputFile[]> =>
  writerFor(data.kind, path).write(data, path);
