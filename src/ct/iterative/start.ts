import { InputError } from '../../core/errors';
import { centreOf, type Grid } from '../../core/grid';
import { info } from '../../core/note';
import { trajectoryOf, type Scan } from '../../core/scan';
import { vec3 } from '../../core/vec';
import type { Gpu } from '../../gpu/gpu';
import { createResampler, resample } from '../../gpu/resample';
import type { GpuVolume } from '../../gpu/volume';
import type { Context, Step } from '../../method/method';
import type { Vector } from '../../solvers/vector';
import { fdk } from '../fdk';
import { wfbp } from '../helical/wfbp';

/** A mask on any grid, as ones and zeros on `grid`. */
export async function supportOn(gpu: Gpu, mask: GpuVolume, grid: Grid): Promise<Vector> {
  if (mask.components > 1) {
    throw new InputError(`The support must be a mask, and this image holds ${mask.content}.`);
  }
  const { texture } = await resample(gpu, mask, grid, { interpolation: 'nearest' });
  (await gpu.kernel('ct/iterative/support')).run({ mask: texture }, grid.size);
  return [texture];
}

/** Fills `estimate` from an image of the same object. Beyond that image, its border continues. */
export async function startFrom(gpu: Gpu, image: GpuVolume, estimate: GpuVolume): Promise<void> {
  (await createResampler(gpu, image, { outside: 'edge' }))(estimate);
}

/** Settings of the finished image, which a start must not have. */
const OF_THE_RESULT = ['size', 'slab', 'waterAt', 'airAt', 'regionRadius', 'waterAttenuation'];

/** Fills `estimate` by filtered backprojection, with those of `params` that it shares. */
export async function* startAnalytically(
  gpu: Gpu,
  scan: Scan,
  params: Record<string, unknown>,
  context: Context<unknown>,
  estimate: GpuVolume,
): AsyncGenerator<Step> {
  const { geometry } = scan;
  const rebinned = trajectoryOf(geometry) === 'helical' || geometry.detectorShape === 'curved';
  const method = rebinned ? wfbp : fdk;
  const shared = Object.entries(params).filter(
    ([key]) => key in method.params.shape && !OF_THE_RESULT.includes(key),
  );
  const { grid } = estimate;
  const own = method.params.parse({
    ...Object.fromEntries(shared),
    voxel: grid.spacingMm[0],
    boxCentre: centreOf(grid),
    boxSize: vec3((axis) => grid.size[axis] * grid.spacingMm[axis]),
  });
  const unseen = {
    ...context,
    params: () => own,
    watched: false,
    previous: undefined,
    focusMm: undefined,
  };
  const scope = gpu.scope();
  let image: GpuVolume | undefined;
  for await (const { outputs } of method.run(scope, { scan }, own, unseen)) {
    image = (outputs?.image as GpuVolume | undefined) ?? image;
    yield { progress: 0 };
  }
  await startFrom(gpu, image as GpuVolume, estimate);
  scope.dispose();
  yield { progress: 0, notes: [info(`The start is the result of ${method.title}.`)] };
}
