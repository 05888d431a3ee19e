import { z } from 'zod';
import type { Gpu } from '../../gpu/gpu';
import { defineMethod } from '../../method/method';
import { quantity, toggle } from '../../method/params';
import { cgls as solveByCgls } from '../../solvers/cgls';
import type { Problem } from '../../solvers/solver';
import { createVector, type Vector } from '../../solvers/vector';
import { iterationsParam, iterativeMethod, iterativeParams } from './params';
import { reconstructIteratively } from './reconstruct';

async function statisticalWeights(gpu: Gpu, { operator, data }: Problem): Promise<Vector> {
  const kernel = await gpu.kernel('ct/iterative/weights');
  const weights = createVector(gpu, operator.range);
  data.forEach((lines, part) => kernel.run({ lines, weights: weights[part] }, lines.size));
  return weights;
}

export const cgls = defineMethod({
  ...iterativeMethod,
  id: 'cgls',
  title: 'CGLS',
  summary: 'Least squares by conjugate gradients, with an exactly matched pair of projectors.',
  params: z.strictObject({
    iterations: iterationsParam(12),
    tikhonov: quantity({
      label: 'Tikhonov weight',
      help: 'Penalises large values, against noise. It lowers a uniform object by about this share.',
      min: 0,
      max: 0.2,
      initial: 0,
      live: true,
    }),
    statisticalWeights: toggle({
      label: 'Statistical weights',
      help: 'Trusts each ray as far as photons came through, against streaks from dense parts.',
      initial: false,
    }),
    ...iterativeParams,
  }),
  presets: { 'Low dose': { statisticalWeights: true, tikhonov: 0.01, iterations: 20 } },
  run: (gpu, inputs, params, context) =>
    reconstructIteratively(gpu, inputs, params, context, {
      subsets: 1,
      matched: true,
      holds: { volumes: 3, scans: params.statisticalWeights ? 4 : 3 },
      converges: params.tikhonov > 0,
      async solver(problem) {
        const weights = params.statisticalWeights
          ? await statisticalWeights(gpu, problem)
          : undefined;
        const tikhonov = (): number => context.params().tikhonov;
        return { solver: await solveByCgls(gpu, problem, { weights, tikhonov }) };
      },
    }),
});
