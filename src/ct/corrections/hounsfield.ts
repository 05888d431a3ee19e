import { applyToPoint } from '../../core/affine';
import { InputError } from '../../core/errors';
import { formatNumber } from '../../core/format';
import { worldToIndex } from '../../core/grid';
import { clamp, norm, vec3, type Vec3 } from '../../core/vec';
import type { Gpu } from '../../gpu/gpu';
import type { GpuVolume } from '../../gpu/volume';
import type { CorrectionParams } from './params';

const RADIUS_SHARE = 0.03;

/** The attenuations, per mm, that stand for -1000 and 0 HU. */
export interface Calibration {
  air: number;
  water: number;
}

async function meanInBall(
  gpu: Gpu,
  { grid, texture }: GpuVolume,
  region: { name: string; centreMm: Vec3; radiusMm: number },
): Promise<number> {
  const { name, centreMm, radiusMm } = region;
  const centre = applyToPoint(worldToIndex(grid), centreMm);
  const bound = (sign: number): Vec3 =>
    vec3((i) =>
      clamp(Math.round(centre[i] + (sign * radiusMm) / grid.spacingMm[i]), 0, grid.size[i] - 1),
    );
  const [first, last] = [bound(-1), bound(1)];
  const size = vec3((i) => last[i] - first[i] + 1);
  const values = new Float32Array(await gpu.readBlock(texture, first, size)).filter((_, voxel) => {
    const index = [
      voxel % size[0],
      Math.floor(voxel / size[0]) % size[1],
      Math.floor(voxel / (size[0] * size[1])),
    ];
    return norm(vec3((i) => (first[i] + index[i] - centre[i]) * grid.spacingMm[i])) <= radiusMm;
  });
  if (values.length === 0) {
    throw new InputError(
      `The ${name} region at ${centreMm.join(', ')} mm holds no voxel of the image.`,
    );
  }
  return values.reduce((a, b) => a + b) / values.length;
}

export function checkCalibration({ waterAt, waterAttenuation, airAt }: CorrectionParams): void {
  if (waterAt && waterAttenuation) {
    throw new InputError('Give a region of water or its attenuation, not both.');
  }
  if (airAt && !waterAt && !waterAttenuation) {
    throw new InputError(
      'Hounsfield units need a region of water, or its attenuation, beside air.',
    );
  }
}

/** The calibration that `params` ask for, if any, measured in the reconstructed `image`. */
export async function calibrate(
  gpu: Gpu,
  image: GpuVolume,
  { waterAt, airAt, regionRadius, waterAttenuation }: CorrectionParams,
): Promise<Calibration | undefined> {
  const { size, spacingMm } = image.grid;
  const radiusMm = regionRadius ?? Math.max(RADIUS_SHARE * size[0] * spacingMm[0], ...spacingMm);
  const measure = (name: string, centreMm: Vec3): Promise<number> =>
    meanInBall(gpu, image, { name, centreMm, radiusMm });
  const water = waterAt ? await measure('water', waterAt) : waterAttenuation;
  if (water === undefined) return undefined;
  const air = airAt ? await measure('air', airAt) : 0;
  if (!(water > air)) {
    throw new InputError(
      `Water (${formatNumber(water)} /mm) must be denser than air (${formatNumber(air)} /mm); check the regions.`,
    );
  }
  return { air, water };
}
