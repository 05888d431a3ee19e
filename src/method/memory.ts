import { formatBytes, formatSize } from '../core/format';

/** What a run takes of the GPU's memory, beside its input images. */
export interface MemoryNeed {
  /** About this much, to run in one piece. */
  bytes: number;
  /** With less it cannot run at all. */
  leastBytes: number;
  /** What `leastBytes` grows in proportion to, such as a grid, and the name of its elements. */
  size: readonly number[];
  elements: string;
  /** What it does with less than `bytes`. */
  saving?: 'split' | 'coarser';
}

/** The need of a method that takes so many bytes for each voxel of a grid, and cannot be split. */
export function needOfVoxels(size: readonly number[], bytesEach: number): MemoryNeed {
  const bytes = size.reduce((a, b) => a * b, bytesEach);
  return { bytes, leastBytes: bytes, size, elements: 'voxels' };
}

/** A size that is said to fit leaves room for what does not shrink with it. */
const SAFE_SHARE = 1 / 2;

/** Why a run cannot fit in `freeBytes`, if it cannot, with a size that would. */
export function refusalOf(title: string, need: MemoryNeed, freeBytes: number): string | undefined {
  const { leastBytes, size, elements } = need;
  if (!(leastBytes > freeBytes)) return undefined;
  const scale =
    ((SAFE_SHARE * freeBytes) / leastBytes) ** (1 / size.filter((extent) => extent > 1).length);
  const fitting = size.map((extent) => (extent > 1 ? Math.floor(extent * scale) : 1));
  const advice = fitting.includes(0) ? '' : `${formatSize(fitting)} ${elements} would fit. `;
  return (
    `${title} needs ${formatBytes(leastBytes)} of GPU memory for ${formatSize(size)} ${elements}, ` +
    `and the budget has ${formatBytes(freeBytes)} free. ${advice}` +
    'Choose a smaller size, close other data, or raise the budget.'
  );
}
