import { formatNumber } from '../../core/format';
import { indexToWorld } from '../../core/grid';
import { info } from '../../core/note';
import type { Gpu } from '../../gpu/gpu';
import type { GpuVolume } from '../../gpu/volume';
import type { Step } from '../../method/method';
import type { FieldOfView } from './field-of-view';
import { calibrate } from './hounsfield';
import type { CorrectionParams } from './params';

/** Masks the reconstructed `image` to `field` and turns it into Hounsfield units, in place, as far as asked. */
export async function finishVolume(
  gpu: Gpu,
  image: GpuVolume,
  field: FieldOfView | undefined,
  params: CorrectionParams,
): Promise<Step> {
  const calibration = await calibrate(gpu, image, params);
  if (!calibration && !field) return { outputs: { image }, progress: 1 };

  const { air = 0, water = 0 } = calibration ?? {};
  const gain = calibration ? 1000 / (water - air) : 1;
  const kernel = await gpu.kernel('ct/corrections/finish', { flags: { MASK: !!field } });
  const scaling = { toWorld: indexToWorld(image.grid), air, offset: water, gain };
  kernel.run({ params: scaling, field, volume: image.texture }, image.grid.size);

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
