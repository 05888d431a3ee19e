import { warning } from '../../core/note';
import { makeVolume, type ImageHeader, type Volume } from '../../core/volume';
import type { ReadOptions } from '../importer';
import type { Attributes } from './attributes';
import { evenedOut, planEvenGrid } from './even-out';
import type { Slice } from './slices';
import { stackOf } from './stack';
import { INHERITED_TAGS, type Keyword } from './tags';
import { componentsOf, readValues } from './values';

/** Our names for DICOM's units. */
export const UNITS: Record<string, string | undefined> = {
  HU: 'HU',
  GML: 'SUV',
  BQML: 'Bq/ml',
  CNTS: 'counts',
  GY: 'Gy',
  '/MM': '/mm',
};

/** What a derived series keeps, and what it needs to name its source. */
export function identityOf(attributes: Attributes): Record<string, string> {
  const inherited = Object.keys(INHERITED_TAGS) as Keyword[];
  const keywords = [...inherited, 'SeriesInstanceUID', 'SeriesDescription', 'SOPClassUID'] as const;
  return Object.fromEntries(
    keywords.flatMap((keyword) => {
      const value = attributes.text(keyword);
      return value ? [[keyword, value]] : [];
    }),
  );
}

function unitOf(slice: Slice): string | undefined {
  const top = slice.instance.attributes;
  const stated =
    top.text('DoseUnits') ??
    top.text('Units') ??
    slice.group('PixelValueTransformationSequence').text('RescaleType');
  if (stated) return UNITS[stated.toUpperCase()];
  return top.text('Modality') === 'CT' && componentsOf(slice) === 1 ? 'HU' : undefined;
}

function windowOf(slice: Slice): ImageHeader['window'] {
  const display = slice.group('FrameVOILUTSequence');
  const [centre, width] = [display.number('WindowCenter'), display.number('WindowWidth')];
  if (centre === undefined || !width || width < 0) return undefined;
  return [centre - width / 2, centre + width / 2];
}

function describe(slice: Slice): Partial<ImageHeader> {
  const components = componentsOf(slice);
  return {
    content: components === 3 ? 'colour' : 'intensity',
    components,
    unit: unitOf(slice),
    modality: slice.instance.attributes.text('Modality'),
    window: components === 1 ? windowOf(slice) : undefined,
    inverted: slice.format.photometric === 'MONOCHROME1' || undefined,
    dicom: identityOf(slice.instance.attributes),
  };
}

/** The header that `readSeries` will give, without reading a pixel. */
export function seriesHeader(slices: readonly Slice[]): Pick<ImageHeader, 'grid' | 'dicom'> {
  return {
    grid: planEvenGrid(stackOf(slices)).grid,
    dicom: identityOf(slices[0].instance.attributes),
  };
}

export async function readSeries(
  slices: readonly Slice[],
  { asStored, onProgress, onNote }: ReadOptions,
): Promise<Volume> {
  const stack = stackOf(slices, asStored);
  const { grid, frames, frameIntervalS, positionsMm } = stack;
  const middle = stack.slices[grid.size[2] >> 1];
  const data = await readValues(stack.slices, onProgress);
  const stored = makeVolume(grid, data, { ...describe(middle), frames, frameIntervalS });

  const plan = planEvenGrid(stack);
  for (const note of [...stack.notes, ...plan.notes]) onNote?.(note);
  if (middle.instance.attributes.text('ImageType')?.includes('MOSAIC')) {
    onNote?.(warning('Each image is a Siemens mosaic of slices, and is shown as one slice.'));
  }
  return asStored ? { ...stored, slicePositionsMm: positionsMm } : evenedOut(stored, plan);
}
