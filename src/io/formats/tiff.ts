import { InputError, messageOf } from '../../core/errors';
import { plainGrid } from '../../core/grid';
import { info } from '../../core/note';
import type { Samples } from '../../core/samples';
import { vec3 } from '../../core/vec';
import type { Volume } from '../../core/volume';
import { permuteAxes, productOf } from '../arrays';
import { allocate } from '../binary';
import { channelVolume, fromPalette, pictureVolume } from '../channels';
import type { Source } from '../files';
import type { ReadOptions } from '../importer';
import { readVoxels } from '../voxels';
import { describeTiff, type Description } from './tiff-description';
import { pageLength, pagesOf, readPage, tagNumbers, type Page } from './tiff-pages';

const PHOTOMETRIC = { whiteIsZero: 0, blackIsZero: 1, palette: 3 };

async function readPages(blob: Blob, pages: Page[], { onProgress }: ReadOptions): Promise<Samples> {
  const [{ image, type }] = pages;
  const length = pageLength(image);
  const odd = pages.findIndex(
    (page) =>
      pageLength(page.image) !== length ||
      page.image.getWidth() !== image.getWidth() ||
      page.type !== type,
  );
  if (odd > 0) throw new InputError(`page ${odd + 1} differs in size or type from the first`);
  const first = await readPage(blob, pages[0]);
  if (pages.length === 1) return first;
  const data = allocate([length, pages.length], type);
  for (const [index, page] of pages.entries()) {
    data.set(index === 0 ? first : await readPage(blob, page), index * length);
    onProgress?.((index + 1) / pages.length);
  }
  return data;
}

/** Puts the pages of a hyperstack in the order slice, channel, time. Other pages are slices. */
function sortPages(
  data: Samples,
  pages: number,
  { axes }: Description,
): { data: Samples; depth: number } {
  const extents = axes.map(({ extent }) => extent);
  const order = [...'ZCT'].map((letter) => axes.findIndex(({ name }) => name === letter));
  const depth = extents[order[0]];
  if (productOf(extents) !== pages || order.includes(-1) || depth === 1)
    return { data, depth: pages };
  const withPage = [0, ...order.map((axis) => axis + 1)];
  return { data: permuteAxes(data, [data.length / pages, ...extents], withPage), depth };
}

async function readStack(blob: Blob, options: ReadOptions): Promise<Volume> {
  const pages = await pagesOf(blob);
  const [{ image, type, plainAt }] = pages;
  const description = await describeTiff(image);
  const isOneRun = pages.length === 1 && plainAt !== undefined;
  const count = (isOneRun && description.pages) || pages.length;
  const layout = {
    extents: [pageLength(image), count],
    type,
    bigEndian: !image.littleEndian,
    skip: plainAt,
  };
  const stored = await (count > pages.length
    ? readVoxels([blob], layout, options)
    : readPages(blob, pages, options));

  const { data, depth } = sortPages(stored, count, description);
  const { spacingMm, hasScale, frameIntervalS } = description;
  if (!hasScale && depth > 1)
    options.onNote?.(info('The file gives no voxel size; it is set to 1 mm.'));
  const grid = { ...plainGrid([image.getWidth(), image.getHeight(), depth]), spacingMm };
  const [photometric = PHOTOMETRIC.blackIsZero] = await tagNumbers(
    image,
    'PhotometricInterpretation',
  );
  const header = {
    frames: count / depth,
    frameIntervalS,
    inverted: photometric === PHOTOMETRIC.whiteIsZero || undefined,
  };
  if (photometric === PHOTOMETRIC.palette) {
    const map = await tagNumbers(image, 'ColorMap');
    const size = map.length / 3;
    const palette = Array.from({ length: size }, (_, i) =>
      vec3((channel) => map[channel * size + i] >> 8),
    );
    return pictureVolume(grid, fromPalette(data, palette), header);
  }
  const channels = image.getSamplesPerPixel();
  const isPicture = photometric > PHOTOMETRIC.blackIsZero || channels <= 2;
  return isPicture
    ? pictureVolume(grid, data, header)
    : channelVolume(grid, data, channels, header);
}

/** Reads the pages of a TIFF file as the slices of a volume. */
export function readTiff({ blob }: Source, options: ReadOptions): Promise<Volume> {
  return readStack(blob, options).catch((error: unknown) => {
    if (error instanceof InputError) throw error;
    throw new InputError(
      `this is no TIFF file, or it is cut short or damaged (${messageOf(error)})`,
    );
  });
}
