import { InputError } from '../core/errors';
import { info, type Note } from '../core/note';
import { trajectoryOf, type ScanGeometry } from '../core/scan';
import { viewVectors } from '../core/trajectory';
import { norm, subtract } from '../core/vec';

/** How far a free trajectory may stray from its circle, as a share of each vector's scale. */
const STRAY = 0.05;

function isNearlyCircular(geometry: ScanGeometry): boolean {
  const circle = { ...geometry, poses: undefined };
  const { columns, pixelPitch, sourceToAxis = 1, sourceToDetector } = geometry;
  const scales = {
    source: sourceToAxis,
    detector: sourceToDetector ?? columns * pixelPitch[0],
    columnStep: pixelPitch[0],
    rowStep: pixelPitch[1],
  };
  return geometry.anglesDeg.every((_, view) => {
    const [real, ideal] = [viewVectors(geometry, view), viewVectors(circle, view)];
    return (Object.keys(scales) as (keyof typeof scales)[]).every(
      (part) => norm(subtract(real[part], ideal[part])) <= STRAY * scales[part],
    );
  });
}

/** Refuses a scan for which FDK would give wrong values, and names a method that fits it. */
export function checkFdkTrajectory(geometry: ScanGeometry): Note[] {
  const refusal = (what: string, methods: string): InputError =>
    new InputError(
      `FDK needs a circular scan on a flat detector, and this ${what}. Use the method ${methods}.`,
    );
  const trajectory = trajectoryOf(geometry);
  if (trajectory === 'helical') throw refusal('one is helical', 'wfbp or os-sart');
  if (trajectory === 'tomosynthesis') throw refusal('one is a tomosynthesis arc', 'os-sart');
  if (geometry.detectorShape === 'curved') throw refusal('detector is curved', 'wfbp or os-sart');
  if (trajectory === 'circular') return [];
  if (!isNearlyCircular(geometry)) throw refusal('path is no circle about z', 'os-sart');
  return [info('Each view is placed by its own vectors, and weighted as on the nearest circle.')];
}
