import { InputError } from '../core/errors';
import { quantile } from '../core/samples';
import { leastSquares, meanOf, type Patch } from './patch';

type Point = readonly [xMm: number, yMm: number];

/** The signed distance from an edge, in mm. */
export type EdgeDistance = (xMm: number, yMm: number) => number;

const LEAST_POINTS = 8;
/** Crossings further than this many pixels from the fitted edge, on average, are not one edge. */
const MOST_SCATTER = 0.6;

/** The patch under a 3 × 3 binomial filter, which keeps noise from faking crossings. */
function smoothed({ width, height, values }: Patch): Float32Array {
  const at = (x: number, y: number): number =>
    x < 0 || y < 0 || x >= width || y >= height ? NaN : values[y * width + x];
  return values.map((_, index) => {
    const [x, y] = [index % width, Math.floor(index / width)];
    const row = (line: number): number => at(x - 1, line) + 2 * at(x, line) + at(x + 1, line);
    return (row(y - 1) + 2 * row(y) + row(y + 1)) / 16;
  });
}

/** Where the values pass the level halfway between the two sides. */
function crossings(patch: Patch): Point[] {
  const { width, spacingMm } = patch;
  const values = smoothed(patch);
  const sorted = values.filter(Number.isFinite).sort();
  const level = (quantile(sorted, 0.05) + quantile(sorted, 0.95)) / 2;
  const points: Point[] = [];
  values.forEach((value, index) => {
    for (const [dx, dy] of [
      [1, 0],
      [0, 1],
    ]) {
      const along = (level - value) / (values[index + dx + dy * width] - value);
      if (!(along >= 0 && along < 1)) continue;
      const [x, y] = [(index % width) + along * dx, Math.floor(index / width) + along * dy];
      points.push([x * spacingMm[0], y * spacingMm[1]]);
    }
  });
  return points;
}

function fitLine(points: Point[]): EdgeDistance {
  const [x0, y0] = [0, 1].map((axis) => meanOf(points.map((point) => point[axis])));
  const angle =
    Math.atan2(
      meanOf(points.map(([x, y]) => 2 * (x - x0) * (y - y0))),
      meanOf(points.map(([x, y]) => (x - x0) ** 2 - (y - y0) ** 2)),
    ) / 2;
  return (x, y) => (y - y0) * Math.cos(angle) - (x - x0) * Math.sin(angle);
}

function fitCircle(points: Point[]): EdgeDistance {
  const [x0, y0, rest] = leastSquares(
    points.map(([x, y]) => [2 * x, 2 * y, 1]),
    points.map(([x, y]) => x * x + y * y),
  );
  const radius = Math.sqrt(rest + x0 * x0 + y0 * y0);
  return (x, y) => Math.hypot(x - x0, y - y0) - radius;
}

/** The one straight or circular edge in a patch. */
export function findEdge(patch: Patch): EdgeDistance {
  const points = crossings(patch);
  const scatter = (distance: EdgeDistance): number =>
    Math.sqrt(meanOf(points.map(([x, y]) => distance(x, y) ** 2)));
  if (points.length >= LEAST_POINTS) {
    const [line, circle] = [fitLine(points), fitCircle(points)];
    const best = scatter(circle) < scatter(line) ? circle : line;
    if (scatter(best) < MOST_SCATTER * Math.max(...patch.spacingMm)) return best;
  }
  throw new InputError(
    'The edge region must hold one clear edge, straight or round, and nothing else.',
  );
}
