import { createBackprojector } from '../../src/ct/backproject';
import { LineIntegrals } from '../../src/ct/line-integrals';
import { vec3 } from '../../src/core/vec';
import type { Engine } from '../../src/engine/engine';
import type { JobRequest } from '../../src/engine/job';
import type { GpuVolume } from '../../src/gpu/volume';
import { BALL, ballScan, checkBall } from '../ball-scan';
import { checkBelow, medianSeconds, type Benchmark, type Measurement } from '../measure';

async function* fdkCase(
  engine: Engine,
  name: 'rabbit' | 'snu',
  small: boolean,
): AsyncGenerator<Measurement> {
  const { gpu, datasets } = engine;
  const { scan, grid } = await ballScan(gpu, name, small);
  const views = scan.views.length;

  const scope = gpu.scope();
  const lines = await LineIntegrals.create(scope, scan);
  const backproject = await createBackprojector(scope, scan.geometry, grid);
  const volume = scope.texture(grid.size);
  let passes = 0;
  const seconds = await medianSeconds(engine, () => {
    for (const batch of lines.batches(0, views)) backproject(batch, volume);
    passes++;
  });
  // Every ray through the centre crosses the ball's whole diameter.
  const [centre] = new Float32Array(
    await gpu.readBlock(
      volume,
      vec3((i) => grid.size[i] >> 1),
      [1, 1, 1],
    ),
  );
  const exact = passes * views * 2 * BALL.radiusMm * BALL.attenuationPerMm;
  const checked = checkBelow('relative error', Math.abs(centre / exact - 1), 0.01);
  yield { name: `${name} backprojection`, seconds, checked, peer: [name, 'BP'] };
  scope.dispose();

  const image = datasets.newId();
  const request = (): JobRequest => ({
    method: 'fdk',
    inputs: { scan: datasets.add({ name, data: { ...scan }, notes: [] }) },
    params: { size: grid.size, voxel: grid.spacingMm[0] },
    outputs: { image },
  });
  const check = (): Promise<string> => checkBall(gpu, datasets.value(image) as GpuVolume);

  const resident = request();
  yield {
    name: `${name} FDK, data on the GPU`,
    seconds: await medianSeconds(engine, () => engine.run(resident)),
    checked: await check(),
    peer: [name, 'FDK'],
  };
  yield {
    name: `${name} FDK, host to host`,
    seconds: await medianSeconds(
      engine,
      () => engine.run(request()).then(() => datasets.data(image)),
      3,
    ),
    checked: await check(),
  };
}

export const rabbit: Benchmark = (engine, small) => fdkCase(engine, 'rabbit', small);
export const snu: Benchmark = (engine, small) => fdkCase(engine, 'snu', small);
