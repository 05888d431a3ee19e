import { formatNumber } from '../../core/format';
import { indexToWorld, subGrid, type Grid } from '../../core/grid';
import { info } from '../../core/note';
import { wholeBlock, type Block } from '../../gpu/block';
import type { Gpu } from '../../gpu/gpu';
import type { GpuVolume } from '../../gpu/volume';
import type { Step } from '../../method/method';
import type { FieldOfView } from './field-of-view';
import { calibrate, type Calibration } from './hounsfield';
import type { CorrectionParams } from './params';

/** Masks `blocks` of a reconstruction to `field`, and turns them into Hounsfield units, as far as asked. */
export async function finishBlocks(
  gpu: Gpu,
  grid: Grid,
  blocks: readonly Block[],
  field: FieldOfView | undefined,
  params: CorrectionParams,
): Promise<Calibration | undefined> {
  const calibration = await calibrate(gpu, grid, blocks, params);
  if (!calibration && !field) return undefined;

  const { air = 0, water = 0 } = calibration ?? {};
  const gain = calibration ? 1000 / (water - air) : 1;
  const kernel = await gpu.kernel('ct/corrections/finish', { flags: { MASK: !!field } });
  for (const { first, size, texture } of blocks) {
    const scaling = { toWorld: indexToWorld(subGrid(grid, first, size)), air, offset: water, gain };
    kernel.run({ params: scaling, field, volume: texture }, size);
  }
  return calibration;
}

/** Finishes all of `image`, in place, and says what was done. */
export async function finishVolume(
  gpu: Gpu,
  image: GpuVolume,
  field: FieldOfView | undefined,
  params: CorrectionParams,
): Promise<Step> {
  const calibration = await finishBlocks(
    gpu,
    image.grid,
    [wholeBlock(image.texture)],
    field,
    params,
  );
  const { air = 0, water = 0 } = calibration ?? {};
  const notes = [
    field &&
      `Voxels outside the field of view, ${formatNumber(2 * field.radiusMm)} mm across, are set to air.`,
    calibration &&
      `Hounsfield units: water is ${formatNumber(water)} /mm and air ${formatNumber(air)} /mm.`,
  ].flatMap((text) => (text ? [info(text)] : []));
  return {
    outputs: { image: calibration ? { ...image, unit: 'HU' } : image },
    progress: 1,
    notes,
    report: { calibration },
  };
}
