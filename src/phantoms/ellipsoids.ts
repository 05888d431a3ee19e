import { compose, fromColumns, invert, type Affine } from '../core/affine';
import type { Scan, ScanGeometry } from '../core/scan';
import { radians, type Vec3 } from '../core/vec';
import { projectionMatrix } from '../ct/geometry';
import type { Gpu } from '../gpu/gpu';
import { splitImages } from '../io/scan/frames';

/** A uniform ellipsoid. Where several overlap, their attenuations add. */
export interface Ellipsoid {
  centreMm: Vec3;
  radiiMm: Vec3;
  attenuationPerMm: number;
  /** About z, from x towards y. */
  turnDeg?: number;
}

const MAX_ELLIPSOIDS = 64;

/** The map from the world to the frame in which `ellipsoid` is the unit ball. */
function toUnitBall({ centreMm, radiiMm: [a, b, c], turnDeg = 0 }: Ellipsoid): Affine {
  const [cos, sin] = [Math.cos(radians(turnDeg)), Math.sin(radians(turnDeg))];
  return invert(fromColumns([a * cos, a * sin, 0], [-b * sin, b * cos, 0], [0, 0, c], centreMm));
}

/** Two maps from (column, row, 1) to the world: to a point of that pixel's ray, and to its direction. */
function pixelRays(geometry: ScanGeometry, view: number): { toPoint: Affine; toDirection: Affine } {
  const matrix = projectionMatrix(geometry, view);
  const angle = radians(geometry.anglesDeg[view]);
  const along: Vec3 = [Math.sin(angle), Math.cos(angle), 0];
  const toPlane = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0];
  if (geometry.beam === 'parallel') {
    const toPoint = compose(invert([...matrix.slice(0, 8), ...along, 0]), toPlane);
    return { toPoint, toDirection: fromColumns([0, 0, 0], [0, 0, 0], [0, 0, 0], along) };
  }
  // With w = 1 the point lies at the depth of the axis, near the object, which spares precision.
  const toPoint = invert(matrix);
  return { toPoint, toDirection: toPoint.map((value, index) => (index % 4 === 3 ? 0 : value)) };
}

/** The exact line integrals through `ellipsoids`, along the ray to the centre of each pixel. */
export function scanEllipsoids(
  gpu: Gpu,
  ellipsoids: readonly Ellipsoid[],
  geometry: ScanGeometry,
): Promise<Scan> {
  return gpu.withScope(async (scope) => {
    const { columns, rows, anglesDeg } = geometry;
    const kernel = await scope.kernel('phantoms/ellipsoids', { constants: { MAX_ELLIPSOIDS } });
    const phantom = {
      count: ellipsoids.length,
      shapes: ellipsoids.map((shape) => ({
        toUnitBall: toUnitBall(shape),
        attenuation: shape.attenuationPerMm,
      })),
    };
    const maxBatch = 16;
    const lines = scope.layers([columns, rows, maxBatch]);
    const views = [];
    const cost = columns * rows * ellipsoids.length;
    const work = { kind: 'ellipsoids', items: anglesDeg.length, cost, maxBatch };
    for (const { first, count } of scope.batches(work)) {
      for (let layer = 0; layer < count; layer++) {
        const view = { ...pixelRays(geometry, first + layer), layer };
        kernel.run({ phantom, view, lines }, [columns, rows]);
      }
      const block = await scope.readBlock(lines, [0, 0, 0], [columns, rows, count]);
      views.push(...splitImages(new Float32Array(block), columns * rows));
    }
    return { kind: 'scan', geometry, values: 'line integral', views };
  });
}
