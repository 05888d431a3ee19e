import type { GeoTIFFImage } from 'geotiff';
import { vec3, type Vec3 } from '../../core/vec';
import { mmPerUnit } from '../placement';
import { tagNumbers } from './tiff-pages';

/** What ImageJ, OME or the resolution tags say of a stack of pages. */
export interface Description {
  spacingMm: Vec3;
  hasScale: boolean;
  /** The pages that ImageJ wrote. Past 4 GiB, only the first has tags. */
  pages?: number;
  /** How many channels, slices and time points there are, in the order of the pages. */
  axes: { name: string; extent: number }[];
  frameIntervalS?: number;
}

/** Dots for each inch that programs write when they know nothing. */
const SCREEN_DPI = [1, 72, 96, 300];

async function resolutionMm(image: GeoTIFFImage, tag: string, unitMm?: number): Promise<number> {
  const [pixels, length = 1] = await tagNumbers(image, tag);
  const [unit = 2] = await tagNumbers(image, 'ResolutionUnit');
  const isScreen = unit === 2 && SCREEN_DPI.includes(Math.round(pixels / length));
  return ((unitMm ?? (isScreen ? NaN : [NaN, NaN, 25.4, 10][unit])) * length) / pixels;
}

export async function describeTiff(image: GeoTIFFImage): Promise<Description> {
  const text = String((await image.fileDirectory.loadValue('ImageDescription')) ?? '');
  const imageJ = (key: string): string | undefined =>
    text.startsWith('ImageJ')
      ? new RegExp(`^${key}=([^\\0\\r\\n]*)`, 'm').exec(text)?.[1]
      : undefined;
  const pixels = /<(\w+:)?Pixels\s[^>]*>/.exec(text)?.[0] ?? '';
  const ome = (key: string): string | undefined =>
    new RegExp(`\\s${key}="(.*?)"`).exec(pixels)?.[1];

  const unitMm = mmPerUnit(imageJ('unit'));
  const tagged = [
    await resolutionMm(image, 'XResolution', unitMm),
    await resolutionMm(image, 'YResolution', unitMm),
    Number(imageJ('spacing') ?? 1) * (unitMm ?? NaN),
  ];
  const stated = [...'XYZ'].map((axis, i) => {
    const unit = mmPerUnit(ome(`PhysicalSize${axis}Unit`)) ?? 1e-3;
    const mm = Number(ome(`PhysicalSize${axis}`)) * unit || tagged[i];
    return mm > 0 && mm < Infinity ? mm : undefined;
  });
  const counts: Record<string, string | undefined> = {
    C: imageJ('channels'),
    Z: imageJ('slices'),
    T: imageJ('frames'),
  };
  return {
    spacingMm: vec3((axis) => stated[axis] ?? stated[0] ?? 1),
    hasScale: stated[0] !== undefined,
    pages: Number(imageJ('images')) || undefined,
    axes: [...(ome('DimensionOrder')?.slice(2) ?? 'CZT')].map((name) => ({
      name,
      extent: Number(ome(`Size${name}`) ?? counts[name]) || 1,
    })),
    frameIntervalS: Number(imageJ('finterval')) || undefined,
  };
}
