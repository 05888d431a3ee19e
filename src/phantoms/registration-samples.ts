import type { Data, Opened } from '../core/data';
import { makeTransform, mapPoint, type TransformStage } from '../core/transform';
import type { Vec3 } from '../core/vec';
import type { Gpu } from '../gpu/gpu';
import { downloadVolume, type GpuVolume } from '../gpu/volume';
import { downloadStage, fieldStage } from '../registration/transform/field';
import { breathingChest, HEAD_MOTION, twoContrastHead } from './moving-anatomy';
import type { Sample } from './sample';

/** Each combination of these coordinates, on the left and on the right. */
const pointsAt = (xs: number[], ys: number[], zs: number[]): Vec3[] =>
  xs.flatMap((x) =>
    ys.flatMap((y) =>
      zs.flatMap((z): Vec3[] => [
        [x, y, z],
        [-x, y, z],
      ]),
    ),
  );

/** Both images, and landmark pairs that follow the true motion. */
async function pairWithLandmarks(
  gpu: Gpu,
  names: string[],
  { fixed, moving }: Record<'fixed' | 'moving', GpuVolume>,
  motion: TransformStage,
  positionsMm: Vec3[],
): Promise<Opened[]> {
  const truth = makeTransform([motion]);
  const contents: Data[] = [
    await downloadVolume(gpu, fixed),
    await downloadVolume(gpu, moving),
    { kind: 'points', positionsMm, movingMm: positionsMm.map((point) => mapPoint(truth, point)) },
  ];
  return contents.map((data, index) => ({ name: names[index], data, notes: [] }));
}

export const registrationSamples: readonly Sample[] = [
  {
    id: 'breathing-chest',
    title: 'Breathing chest',
    summary: 'CT breathed in and out, with landmarks that follow the true motion.',
    make: (gpu) =>
      gpu.withScope(async (scope) => {
        const size: Vec3 = gpu.device.info.software ? [56, 56, 36] : [256, 256, 128];
        const chest = await breathingChest(scope, size);
        const motion = await downloadStage(scope, fieldStage(chest.field));
        const names = ['Chest, breathed in', 'Chest, breathed out', 'Chest landmarks'];
        const landmarks = pointsAt([75, 100], [-25, 0, 35], [-45, 0, 45]);
        return pairWithLandmarks(scope, names, chest, motion, landmarks);
      }),
  },
  {
    id: 'two-contrast-head',
    title: 'Head in two contrasts',
    summary: 'T1- and T2-weighted MR, 12 mm and 12° apart, with landmarks.',
    make: (gpu) =>
      gpu.withScope(async (scope) => {
        const head = await twoContrastHead(scope, gpu.device.info.software ? 56 : 168);
        const names = ['Head, T1', 'Head, T2', 'Head landmarks'];
        const landmarks = pointsAt([35], [-45, 0, 45], [0, 30]);
        return pairWithLandmarks(scope, names, head, { affine: HEAD_MOTION }, landmarks);
      }),
  },
];
