import { scanEllipsoids } from './ellipsoids';
import { HEAD, headScanGeometry } from './head';
import type { Sample } from './sample';

export const ctSamples: readonly Sample[] = [
  {
    id: 'head-scan',
    title: 'Head phantom',
    summary: 'Exact cone-beam projections of a skull, brain, ventricles and small lesions.',
    async make(gpu) {
      const geometry = gpu.device.info.software
        ? headScanGeometry(96, 150)
        : headScanGeometry(256, 400);
      return [{ name: 'Head phantom', data: await scanEllipsoids(gpu, HEAD, geometry), notes: [] }];
    },
  },
];
