import type { ImageHeader } from '../core/volume';
import type { TransferPoint, ValueWindow, VolumeSettings } from './scene';
import type { Statistics } from './statistics';

type PresetId = Exclude<VolumeSettings['preset'], 'auto'>;

interface Preset {
  title: string;
  /** The values are Hounsfield units. Otherwise they are shares of the image's range. */
  hounsfield: boolean;
  points: [value: number, opacity: number, colour: string][];
}

export const TRANSFER_PRESETS: Record<PresetId, Preset> = {
  bone: {
    title: 'CT bone and vessels',
    hounsfield: true,
    points: [
      [100, 0, '#a83a24'],
      [160, 0.5, '#e09a70'],
      [250, 0.9, '#f3e0bd'],
      [1200, 1, '#fffaf0'],
    ],
  },
  muscle: {
    title: 'CT muscle and organs',
    hounsfield: true,
    points: [
      [-20, 0, '#8a2a20'],
      [45, 0.55, '#c85a44'],
      [150, 0.75, '#e08a63'],
      [320, 0.95, '#f3e0c0'],
      [1200, 1, '#fffaf0'],
    ],
  },
  skin: {
    title: 'CT skin',
    hounsfield: true,
    points: [
      [-600, 0, '#c98f6e'],
      [-300, 0.95, '#e8b896'],
      [100, 1, '#d98c72'],
      [700, 1, '#fffaf0'],
    ],
  },
  lung: {
    title: 'CT lungs',
    hounsfield: true,
    points: [
      [-900, 0, '#4a86d0'],
      [-800, 0.12, '#7ab6ea'],
      [-600, 0.36, '#cfe2f5'],
      [-450, 0.36, '#ffd9cf'],
      [-350, 0, '#ffd9cf'],
    ],
  },
  lumen: {
    title: 'CT airway or bowel wall',
    hounsfield: true,
    points: [
      [-700, 0, '#d9806e'],
      [-450, 1, '#f0a590'],
      [500, 1, '#ffe0cc'],
    ],
  },
  dense: {
    title: 'Densest parts',
    hounsfield: false,
    points: [
      [0.56, 0, '#b87850'],
      [0.72, 0.85, '#efd9b6'],
      [1, 1, '#fffaf0'],
    ],
  },
  mr: {
    title: 'MR tissue',
    hounsfield: false,
    points: [
      [0.2, 0, '#a05a4c'],
      [0.38, 0.6, '#e6b09a'],
      [0.55, 0.95, '#f0d0b8'],
      [1, 1, '#fff8ee'],
    ],
  },
  uptake: {
    title: 'PET uptake',
    hounsfield: false,
    points: [
      [0.04, 0, '#501060'],
      [0.2, 0.14, '#c02c20'],
      [0.55, 0.5, '#ff9a14'],
      [1, 0.9, '#fff7b0'],
    ],
  },
};

export const isUptake = ({ modality, unit }: ImageHeader): boolean =>
  modality === 'PT' || modality === 'NM' || unit === 'SUV';

/** The preset in use: the chosen one, or what suits the image. */
export function presetOf(
  { preset }: VolumeSettings,
  header: ImageHeader,
  { hounsfield }: Statistics,
  inside: boolean,
): PresetId {
  if (preset !== 'auto') return preset;
  if (hounsfield) return inside ? 'lumen' : 'bone';
  if (isUptake(header)) return 'uptake';
  return header.unit?.startsWith('/') || header.modality === 'CT' ? 'dense' : 'mr';
}

export function presetPoints(id: PresetId, [low, high]: ValueWindow): TransferPoint[] {
  const { hounsfield, points } = TRANSFER_PRESETS[id];
  return points.map(([value, opacity, colour]) => ({
    value: hounsfield ? value : low + value * (high - low),
    opacity,
    colour,
  }));
}

/** The value at which the transfer function first reaches half of its greatest opacity. */
export function halfOpaqueValue(points: readonly TransferPoint[]): number {
  const half = Math.max(...points.map(({ opacity }) => opacity)) / 2;
  const index = points.findIndex(({ opacity }) => opacity >= half);
  if (index === 0) return points[0].value;
  const [below, above] = [points[index - 1], points[index]];
  const share = (half - below.opacity) / (above.opacity - below.opacity);
  return below.value + share * (above.value - below.value);
}

/** The values outside of which the transfer function is clear. Its ends extend without limit. */
export function visibleValues(points: readonly TransferPoint[]): [number, number] {
  const first = points.findIndex(({ opacity }) => opacity > 0);
  const last = points.findLastIndex(({ opacity }) => opacity > 0);
  return [points[first - 1]?.value ?? -3e38, points[last + 1]?.value ?? 3e38];
}
