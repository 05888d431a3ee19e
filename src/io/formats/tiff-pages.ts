import { GeoTIFF, type GeoTIFFImage } from 'geotiff';
import { InputError } from '../../core/errors';
import { sampleTypeOf, type Samples, type SampleType } from '../../core/samples';
import { readExactly, samplesFrom, truncated } from '../binary';

/** A file up to this size is read at once, and not in the many small pieces that TIFF asks for. */
const SMALL_FILE_BYTES = 2 ** 24;

/** No compression that TIFF uses, zstd on a blank page included, does better. */
const BEST_RATIO = 2 ** 15;

const REDUCED_RESOLUTION = 1;
const YCBCR = 6;

export interface Page {
  image: GeoTIFFImage;
  type: SampleType;
  /** Where its samples start, if they lie in one run, as they are. */
  plainAt?: number;
}

export const pageLength = (image: GeoTIFFImage): number =>
  image.getWidth() * image.getHeight() * image.getSamplesPerPixel();

/** The numbers of a tag, however many. */
export async function tagNumbers(image: GeoTIFFImage, tag: string): Promise<number[]> {
  const value = (await image.fileDirectory.loadValue(tag as never)) as number | Iterable<number>;
  return typeof value === 'number' ? [value] : [...(value ?? [])].map(Number);
}

async function pageOf(image: GeoTIFFImage, fileBytes: number): Promise<Page> {
  const block = image.isTiled ? 'Tile' : 'Strip';
  const offsets = await tagNumbers(image, `${block}Offsets`);
  const counts = await tagNumbers(image, `${block}ByteCounts`);
  const [compression = 1] = await tagNumbers(image, 'Compression');
  const bits = image.getBitsPerSample();
  const length = (pageLength(image) * bits) / 8;
  const held = counts.reduce((sum, count) => sum + count, 0);
  if (offsets.length === 0 || offsets.some((offset, i) => offset + counts[i] > fileBytes)) {
    throw new InputError('the file is cut short: a page lies past its end');
  }
  if (!(length > 0) || length > Math.min(held, fileBytes) * (compression === 1 ? 1 : BEST_RATIO)) {
    throw truncated(length, held);
  }
  const example = image.getArrayForSample(0, 1) as Samples;
  const isPlain =
    compression === 1 &&
    !image.isTiled &&
    bits === 8 * example.BYTES_PER_ELEMENT &&
    (image.planarConfiguration === 1 || image.getSamplesPerPixel() === 1) &&
    offsets.every((offset, i) => i === 0 || offset === offsets[i - 1] + counts[i - 1]);
  return { image, type: sampleTypeOf(example), plainAt: isPlain ? offsets[0] : undefined };
}

/** The pages of a file, without its thumbnails and coarser levels. */
export async function pagesOf(blob: Blob): Promise<Page[]> {
  const whole = blob.size <= SMALL_FILE_BYTES ? await blob.arrayBuffer() : undefined;
  const read = ({ offset, length }: { offset: number; length: number }): unknown =>
    whole?.slice(offset, offset + length) ?? blob.slice(offset, offset + length).arrayBuffer();
  const source = { fetch: (slices: Parameters<typeof read>[0][]) => Promise.all(slices.map(read)) };
  const tiff = await GeoTIFF.fromSource(source as Parameters<typeof GeoTIFF.fromSource>[0]);

  const pages: Page[] = [];
  const seen = new Set<number>();
  for (let offset = tiff.firstIFDOffset; offset !== 0;) {
    if (seen.has(offset)) throw new InputError('its pages run in a circle');
    if (offset >= blob.size)
      throw new InputError('the file is cut short: a page lies past its end');
    const image = await tiff.getImage(seen.size);
    seen.add(offset);
    const [kind = 0] = await tagNumbers(image, 'NewSubfileType');
    if (!(kind & REDUCED_RESOLUTION)) pages.push(await pageOf(image, blob.size));
    offset = image.fileDirectory.nextIFDByteOffset;
  }
  if (pages.length === 0) throw new InputError('it has no pages');
  return pages;
}

export async function readPage(blob: Blob, { image, type, plainAt }: Page): Promise<Samples> {
  const [photometric] = await tagNumbers(image, 'PhotometricInterpretation');
  if (photometric === YCBCR) return (await image.readRGB({ interleave: true })) as Samples;
  if (plainAt === undefined) return (await image.readRasters({ interleave: true })) as Samples;
  const length = (pageLength(image) * image.getBitsPerSample()) / 8;
  return samplesFrom(await readExactly(blob, plainAt, length), type, !image.littleEndian);
}
