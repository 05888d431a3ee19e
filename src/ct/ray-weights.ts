import type { ScanGeometry } from '../core/scan';
import { radians } from '../core/vec';
import type { Gpu } from '../gpu/gpu';
import type { DeviceBuffer } from '../gpu/resources';
import type { Redundancy } from './coverage';

/** The angular weight of each column of each view, for a detector with no roll. */
export async function rayWeights(
  gpu: Gpu,
  geometry: ScanGeometry,
  { weights: kind, evenWeight, spansDeg, arcs }: Redundancy,
): Promise<DeviceBuffer> {
  const { columns, centreColumn, anglesDeg } = geometry;
  const kernel = await gpu.kernel('ct/redundancy', {
    flags: { PARKER: kind === 'parker', GAPS: kind === 'gaps' },
  });
  const inRadians = (values: number[]): DeviceBuffer | undefined =>
    values.length > 0 ? gpu.buffer(Float32Array.from(values, radians)) : undefined;
  const weights = gpu.buffer(4 * columns * anglesDeg.length);
  kernel.run(
    {
      params: {
        columns,
        views: anglesDeg.length,
        centreColumn,
        tangentPerColumn: geometry.pixelPitch[0] / (geometry.sourceToDetector ?? Infinity),
        evenWeight,
        arcCount: arcs.length,
      },
      views: inRadians(anglesDeg.flatMap((angle, view) => [angle % 360, spansDeg[view]])),
      arcs: inRadians(arcs.flatMap((arc) => [arc.startDeg, arc.lengthDeg])),
      weights,
    },
    [columns, anglesDeg.length],
  );
  return weights;
}
