import { compose, IDENTITY, type Affine } from '../core/affine';
import { worldToIndex, type Grid } from '../core/grid';
import { indexToIndex } from '../core/regrid';
import type { Gpu } from './gpu';
import type { DeviceTexture } from './resources';
import { createGpuVolume, headerOf, type GpuVolume } from './volume';

export interface ResampleOptions {
  /** By default, nearest for labels and linear for all else. */
  interpolation?: 'linear' | 'nearest';
  /** The value beyond the source, 0 by default, or that of its nearest voxel. */
  outside?: number | 'edge';
  /** Millimetres, on the result's grid, added to each point before it is mapped to the source. */
  displacement?: DeviceTexture;
}

/** Fills `result`. `toSource` maps its points to the source's, in the world. */
export type Resampler = (result: GpuVolume, toSource?: Affine) => void;

/** A resampler of `source` that allocates nothing when it runs. */
export async function createResampler(
  gpu: Gpu,
  source: GpuVolume,
  options: ResampleOptions = {},
): Promise<Resampler> {
  const { outside = 0, displacement } = options;
  const { interpolation = source.content === 'labels' ? 'nearest' : 'linear' } = options;
  const kernel = await gpu.kernel('gpu/resample', {
    flags: {
      VECTORS: source.components > 1,
      NEAREST: interpolation === 'nearest',
      DISPLACED: displacement !== undefined,
    },
  });
  return ({ grid, texture }, toSource = IDENTITY) => {
    const params = {
      indexToSource: indexToIndex(grid, source.grid, toSource),
      mmToSource: compose(worldToIndex(source.grid), toSource),
      outside: outside === 'edge' ? 0 : outside,
      repeatsEdge: outside === 'edge',
    };
    kernel.run({ params, source: source.texture, result: texture, displacement }, grid.size);
  };
}

/** A copy of `source` on `grid`, matched in the world. */
export async function resample(
  gpu: Gpu,
  source: GpuVolume,
  grid: Grid,
  options: ResampleOptions & { toSource?: Affine } = {},
): Promise<GpuVolume> {
  const result = createGpuVolume(gpu, grid, headerOf(source));
  (await createResampler(gpu, source, options))(result, options.toSource);
  return result;
}
