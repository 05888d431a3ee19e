import type { GpuVolume } from '../../src/gpu/volume';
import { ballScan, checkBall } from '../ball-scan';
import { medianSeconds, type Benchmark } from '../measure';

const CASES = [
  { name: '23 subsets', method: 'os-sart', params: { subsets: 23 }, iterations: 6, peer: 'SART23' },
  { name: 'SIRT', method: 'sirt', params: {}, iterations: 30 },
  { name: 'CGLS', method: 'cgls', params: {}, iterations: 9 },
  { name: 'total variation', method: 'tv', params: {}, iterations: 6 },
];

export const keck: Benchmark = async function* (engine, small) {
  const { gpu, datasets } = engine;
  const { scan, grid } = await ballScan(gpu, 'keck', small);
  const inputs = { scan: datasets.add({ name: 'keck', data: scan, notes: [] }) };
  const outputs = { image: datasets.newId() };
  const placed = { size: grid.size, voxel: grid.spacingMm[0], padding: false };
  const time = (method: string, params: object, repeats: number): Promise<number> =>
    medianSeconds(
      engine,
      () => engine.run({ method, inputs, outputs, params: { ...placed, ...params } }),
      repeats,
    );
  const check = (): Promise<string> =>
    checkBall(gpu, datasets.value(outputs.image) as GpuVolume, 0.02);

  // An iteration is timed as the difference between a long run and a run of one.
  for (const { name, method, params, iterations, peer } of CASES) {
    const one = await time(method, { ...params, iterations: 1 }, 3);
    const many = await time(method, { ...params, iterations }, 1);
    yield {
      name: `keck iteration, ${name}`,
      seconds: (many - one) / (iterations - 1),
      checked: await check(),
      peer: peer ? ['keck', peer] : undefined,
    };
  }
  yield {
    name: 'keck, 20 iterations of one view a subset',
    seconds: await time('sart', { iterations: 20 }, 1),
    checked: await check(),
  };
};
