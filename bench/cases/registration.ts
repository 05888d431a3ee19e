import { voxelCount } from '../../src/core/grid';
import type { Volume } from '../../src/core/volume';
import type { Engine } from '../../src/engine/engine';
import { downloadVolume } from '../../src/gpu/volume';
import { breathingChest } from '../../src/phantoms/moving-anatomy';
import { checkBelow, medianSeconds, type Benchmark } from '../measure';

const AIR_HU = -950;

/** The mean distance between two fields, in voxels, over the body. */
function meanErrorVoxels(found: Volume, truth: Volume, fixed: Volume): number {
  const [dx, dy, dz] = fixed.grid.spacingMm;
  let [sum, count] = [0, 0];
  for (let voxel = 0; voxel < voxelCount(fixed.grid); voxel++) {
    if (fixed.data[voxel] < AIR_HU) continue;
    const error = (axis: number): number =>
      found.data[3 * voxel + axis] - truth.data[3 * voxel + axis];
    sum += Math.hypot(error(0) / dx, error(1) / dy, error(2) / dz);
    count++;
  }
  return sum / count;
}

/** The time of a whole registration at its defaults, from images on the GPU to results there. */
async function timed(
  engine: Engine,
  method: string,
  inputs: Record<string, string>,
): Promise<{ seconds: number; field: Volume; report: Record<string, unknown> }> {
  const outputs = { warped: engine.datasets.newId(), field: engine.datasets.newId() };
  const seconds = await medianSeconds(engine, async () => {
    const job = await engine.run({ method, inputs, outputs });
    Object.assign(outputs, job.outputs);
  });
  const field = (await engine.datasets.data(outputs.field)) as Volume;
  return { seconds, field, report: engine.job?.info.report ?? {} };
}

export const chest: Benchmark = async function* (engine, small) {
  const { gpu, datasets } = engine;
  const phantom = await breathingChest(gpu, small ? [48, 48, 32] : [256, 256, 128]);
  const [fixed, moving, truth] = await Promise.all(
    [phantom.fixed, phantom.moving, phantom.field].map((image) => downloadVolume(gpu, image)),
  );
  const inputs = {
    fixed: datasets.add({ name: 'fixed', data: fixed, notes: [] }),
    moving: datasets.add({ name: 'moving', data: moving, notes: [] }),
  };
  for (const method of ['demons', 'bspline']) {
    const { seconds, field } = await timed(engine, method, inputs);
    const checked = checkBelow('mean error in voxels', meanErrorVoxels(field, truth, fixed), 0.5);
    yield { name: `breathing chest, ${method}`, seconds, checked };
  }
};
