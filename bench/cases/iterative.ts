import type { GpuVolume } from '../../src/gpu/volume';
import { ballScan, checkBall } from '../ball-scan';
import { medianSeconds, type Benchmark } from '../measure';

const CASES = [
  { name: '23 subsets', method: 'os-sart', params: { subsets: 23 }, iterations: 6, peer: 'SART23' },
  { name: 'SIRT', method: 'sirt', params: {}, iterations: 30 },
  { name: 'total variation', method: 'tv', params: {}, iterations: 6 },
  { name: 'CGLS', method: 'cgls', params: {}, iterations: 21 },
];

export const keck: Benchmark = async function* (engine, small) {
  const { gpu, datasets } = engine;
  const { scan, grid } = await ballScan(gpu, 'keck', small);
  const inputs = { scan: datasets.add({ name: 'keck', data: scan, notes: [] }) };
  const outputs = { image: datasets.newId() };
  const whole = { size: grid.size, voxel: grid.spacingMm[0], padding: false, fieldMask: 'off' };
  const run = async (method: string, params: object): Promise<number> =>
    (await engine.run({ method, inputs, outputs, params: { ...whole, ...params } })).seconds;
  const check = (): Promise<string> =>
    checkBall(gpu, datasets.value(outputs.image) as GpuVolume, 0.02);

  await run('sart', { iterations: 1 });
  yield {
    name: 'keck, 20 iterations of one view a subset',
    seconds: await run('sart', { iterations: 20 }),
    checked: await check(),
  };

  // An iteration is timed as the difference between a long run and a run of one.
  for (const { name, method, params, iterations, peer } of CASES) {
    const one = await medianSeconds(engine, () => run(method, { ...params, iterations: 1 }), 3);
    const many = await medianSeconds(engine, () => run(method, { ...params, iterations }), 3);
    yield {
      name: `keck iteration, ${name}`,
      seconds: (many - one) / (iterations - 1),
      checked: await check(),
      peer: peer ? ['keck', peer] : undefined,
    };
  }
};
