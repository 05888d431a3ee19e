import { fromArrayBuffer } from 'geotiff';
import { InputError } from '../../core/errors';
import { plainGrid } from '../../core/grid';
import { SAMPLE_ARRAYS, sampleTypeOf, type Samples } from '../../core/samples';
import { makeVolume, type Volume } from '../../core/volume';
import { checkedByteLength } from '../binary';
import type { Source } from '../files';

/** Reads the pages of a TIFF file as the slices of a volume. */
export async function readTiff({ blob }: Source): Promise<Volume> {
  const tiff = await fromArrayBuffer(await blob.arrayBuffer());
  const pages = await tiff.getImageCount();
  const first = await tiff.getImage(0);
  const [width, height] = [first.getWidth(), first.getHeight()];
  const components = first.getSamplesPerPixel();
  const type = sampleTypeOf(first.getArrayForSample(0, 1) as Samples);
  const length = checkedByteLength([width, height, pages, components], type);

  const data = new SAMPLE_ARRAYS[type](new ArrayBuffer(length));
  for (let page = 0; page < pages; page++) {
    const image = await tiff.getImage(page);
    if (image.getWidth() !== width || image.getHeight() !== height) {
      throw new InputError(`page ${page + 1} differs in size from the first`);
    }
    data.set(await image.readRasters({ interleave: true }), page * width * height * components);
  }
  return makeVolume(plainGrid([width, height, pages]), data, { components });
}
