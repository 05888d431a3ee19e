import { formatNumber } from '../core/format';
import { info, warning, type Note } from '../core/note';
import { quantile } from '../core/samples';
import type { ScanGeometry } from '../core/scan';
import { degrees } from '../core/vec';
import { halfFanAngle } from './geometry';

export interface Arc {
  startDeg: number;
  lengthDeg: number;
}

/** Which angles a scan covers. The order and sense of its views make no difference. */
export interface Coverage {
  /** The share of the circle that each view stands for: half of the gap on either side. */
  spansDeg: number[];
  /** The stretches with views in them; none if the views go all the way round. */
  arcs: Arc[];
}

const SAME_ANGLE_DEG = 1e-3;
/** A gap is a hole if it is this many usual steps wide, and too wide to bridge unseen. */
const HOLE_STEPS = 2.5;
const LEAST_HOLE_DEG = 4;

const wrap = (angle: number, period: number): number => ((angle % period) + period) % period;

function usualStep(anglesDeg: readonly number[]): number {
  const sorted = anglesDeg.toSorted((a, b) => a - b);
  const gaps = sorted.slice(1).map((angle, index) => angle - sorted[index]);
  const real = gaps.filter((gap) => gap > SAME_ANGLE_DEG).sort((a, b) => a - b);
  return real.length > 0 ? quantile(real, 0.75) : 1;
}

/** The distinct angles in ascending order, each with the views taken there. */
function stations(
  anglesDeg: readonly number[],
  period: number,
): { angle: number; views: number[] }[] {
  const placed = anglesDeg
    .map((angle, view) => ({ angle: wrap(angle + SAME_ANGLE_DEG / 2, period), view }))
    .sort((a, b) => a.angle - b.angle);
  const result: { angle: number; views: number[] }[] = [];
  for (const { angle, view } of placed) {
    const last = result.at(-1);
    if (last && angle - last.angle < SAME_ANGLE_DEG * 1.5) last.views.push(view);
    else result.push({ angle: angle - SAME_ANGLE_DEG / 2, views: [view] });
  }
  return result;
}

/** `periodDeg` is the turn after which the same rays come again: 180 for a parallel beam. */
export function coverageOf(anglesDeg: readonly number[], periodDeg: number): Coverage {
  const step = usualStep(anglesDeg);
  const places = stations(anglesDeg, periodDeg);
  const at = (index: number): number =>
    places[wrap(index, places.length)].angle + periodDeg * Math.floor(index / places.length);
  const holeAfter = (index: number): boolean =>
    at(index + 1) - at(index) > Math.max(HOLE_STEPS * step, LEAST_HOLE_DEG);
  const reachAfter = (index: number): number =>
    (holeAfter(index) ? step : at(index + 1) - at(index)) / 2;

  const spansDeg = new Array<number>(anglesDeg.length);
  const arcs: Arc[] = [];
  places.forEach(({ angle, views }, index) => {
    const span = reachAfter(index - 1) + reachAfter(index);
    for (const view of views) spansDeg[view] = span / views.length;
    if (!holeAfter(index - 1)) return;
    let last = index;
    while (!holeAfter(last)) last++;
    arcs.push({ startDeg: angle - step / 2, lengthDeg: at(last) - angle + step });
  });
  return { spansDeg, arcs };
}

/** How rays that were measured more than once share their weight. */
export interface Redundancy extends Coverage {
  weights: 'even' | 'parker' | 'gaps';
  /** The weight of every ray, for even weights. */
  evenWeight: number;
  notes: Note[];
}

function arcNotes(geometry: ScanGeometry, { arcs }: Coverage): Note[] {
  if (arcs.length === 0) return [];
  const covered = formatNumber(arcs.reduce((sum, arc) => sum + arc.lengthDeg, 0));
  if (geometry.beam === 'parallel') {
    return [warning(`The views cover ${covered}° of the 180° needed, so some edges will be lost.`)];
  }
  if (arcs.length > 1) {
    return [
      warning(`The views cover ${covered}° in ${arcs.length} arcs; the gaps may cause streaks.`),
    ];
  }
  const needed = 180 + 2 * degrees(halfFanAngle(geometry));
  if (arcs[0].lengthDeg >= needed) return [];
  return [
    warning(
      `The arc of ${covered}° is too short: this fan needs ${formatNumber(needed)}°. ` +
        'Values far from the axis will be wrong.',
    ),
  ];
}

export function redundancyOf(geometry: ScanGeometry, shortScan: 'auto' | 'off'): Redundancy {
  const parallel = geometry.beam === 'parallel';
  const coverage = coverageOf(geometry.anglesDeg, parallel ? 180 : 360);
  const { arcs, spansDeg } = coverage;
  const notes = arcNotes(geometry, coverage);
  if (parallel || arcs.length === 0 || shortScan === 'off') {
    const coveredDeg = spansDeg.reduce((a, b) => a + b);
    const chosen = info(`Even weights over ${formatNumber(coveredDeg)}° of ray directions.`);
    const evenWeight = Math.min(1, 180 / coveredDeg);
    return { ...coverage, weights: 'even', evenWeight, notes: [chosen, ...notes] };
  }
  const weights = arcs.length === 1 ? 'parker' : 'gaps';
  const chosen = info(
    weights === 'parker'
      ? `Parker weights for a short scan of ${formatNumber(arcs[0].lengthDeg)}°.`
      : 'Rays opposite a gap are given its weight.',
  );
  return { ...coverage, weights, evenWeight: 1, notes: [chosen, ...notes] };
}
