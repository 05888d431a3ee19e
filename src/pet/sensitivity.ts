import type { Cylinder } from '../core/emission';
import type { Grid } from '../core/grid';
import type { Vec3 } from '../core/vec';
import type { Gpu } from '../gpu/gpu';
import type { Bindings, Kernel } from '../gpu/kernel';
import type { DeviceTexture } from '../gpu/resources';
import type { GpuVolume } from '../gpu/volume';
import type { Work } from '../solvers/operator';

/** Without attenuation the integrand is smooth, and few azimuths are enough. */
const AZIMUTHS = { plain: 16, attenuated: 64 };
const TILT_STEP = 0.1;
const MAX_TILTS = 31;

function* bySlice(kernel: Kernel, bindings: Bindings, result: DeviceTexture, cost: number): Work {
  const [width, height, depth] = result.size;
  for (let slice = 0; slice < depth; slice++) {
    kernel.run({ ...bindings, result, slice }, [width, height]);
    yield width * height * cost;
  }
}

/**
 * The work that fills `result` with the events expected from one decay in each mm³ of a voxel, for
 * a cylinder of perfect detectors. It visits directions, so its cost is the same for any crystals.
 */
export async function cylinderSensitivity(
  gpu: Gpu,
  cylinder: Cylinder,
  grid: Grid,
  result: DeviceTexture,
  attenuation?: GpuVolume,
): Promise<Work> {
  const flags = { ATTENUATED: !!attenuation };
  const [main, survive] = await Promise.all(
    ['main', 'survive'].map((entry) => gpu.kernel('pet/sensitivity', { entry, flags })),
  );
  const steepest = cylinder.maxRiseMm / (2 * cylinder.radiusMm);
  const tilts = Math.min(MAX_TILTS, 2 * Math.round(steepest / TILT_STEP) + 1);
  const azimuths = attenuation ? AZIMUTHS.attenuated : AZIMUTHS.plain;
  const [pixelMm, , sliceMm] = (attenuation?.grid ?? grid).spacingMm;
  const table = {
    stepMm: [pixelMm, sliceMm],
    azimuths,
    tilts,
    tiltStep: Math.max(TILT_STEP, (2 * steepest) / tilts),
  };
  const bindings = { cylinder: { ...cylinder }, table, image: { ...grid } };
  if (!attenuation) return bySlice(main, bindings, result, 4 * azimuths);

  const across = Math.ceil((2 * cylinder.fieldRadiusMm) / pixelMm) + 1;
  const size: Vec3 = [across, Math.ceil(cylinder.lengthMm / sliceMm), azimuths * tilts];
  const survivals = gpu.texture(size);
  const through = { ...bindings, image: { ...attenuation.grid }, attenuation: attenuation.texture };
  return (function* (): Work {
    yield* bySlice(survive, through, survivals, 4 * attenuation.grid.size[0]);
    yield* bySlice(main, { ...bindings, survivals }, result, 4 * azimuths * tilts);
  })();
}
