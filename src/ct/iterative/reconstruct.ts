import { voxelCount } from '../../core/grid';
import { info } from '../../core/note';
import { magnificationOf, type Scan, type ScanGeometry } from '../../core/scan';
import { clamp } from '../../core/vec';
import { copyBlock } from '../../gpu/copy-block';
import type { Gpu } from '../../gpu/gpu';
import { createGpuVolume, type GpuVolume } from '../../gpu/volume';
import type { Context, Step } from '../../method/method';
import { createAlgebra } from '../../solvers/algebra';
import { stepsOf, type Problem, type Solver } from '../../solvers/solver';
import { orderedSubsets } from '../../solvers/subsets';
import { createVector, type Vector } from '../../solvers/vector';
import { binSize } from '../corrections/binning';
import { prepareScan } from '../corrections/prepare';
import { lineReader } from '../corrections/sampling';
import type { LineIntegrals } from '../line-integrals';
import { outputGrid } from '../output-grid';
import { createProjector, type Projector, type ProjectorOptions } from '../projectors/projector';
import { scannedField } from '../scanned-field';
import { chooseDomain, type Domain } from './domain';
import type { IterativeParams } from './params';
import { startAnalytically, startFrom, supportOn } from './start';
import { surveyScan } from './survey';

/** A scan as a solver's problem, with the scales that a default may depend on. */
export interface ScanProblem extends Problem {
  operator: Projector;
  domain: Domain;
  /** The object's mean attenuation, roughly, per mm. */
  attenuation: number;
  /** A line integral through it, and the standard deviation of its noise. */
  typicalLine: number;
  noise: number;
}

/** What sets one iterative method apart. */
export interface Plan extends Omit<ProjectorOptions, 'subsets'> {
  subsets: number;
  /** How many volumes and copies of the projections it holds, with the estimate and the data. */
  holds: { volumes: number; scans: number };
  /** Its result does not depend on its start, so after a change it may go on from the last one. */
  converges?: boolean;
  /** A blank start is uniform, and not zero. */
  positive?: boolean;
  solver(
    problem: ScanProblem,
  ): Promise<{ solver: Solver } & Pick<Step, 'notes' | 'chosen' | 'report'>>;
}

const CONTINUED = info('This goes on from the last result. Run starts afresh.');

/** As many pixels as fit in a voxel: finer rays than that cost time, and add no detail. */
function fittingBinning(geometry: ScanGeometry, params: IterativeParams): number {
  const { spacingMm } = outputGrid(scannedField(geometry), params).grid;
  const pitches = geometry.pixelPitch.slice(0, geometry.rows > 1 ? 2 : 1);
  const pixelMm = Math.max(...pitches) / magnificationOf(geometry);
  return clamp(Math.floor(spacingMm[0] / pixelMm + 0.01), 1, Math.min(16, geometry.columns));
}

/** Copies each view's rows in use into the layer that the projector has for it. */
function* loadData(gpu: Gpu, lines: LineIntegrals, problem: ScanProblem): Generator<Step> {
  const { geometry, firstRow } = problem.domain;
  const { columns, rows, anglesDeg } = geometry;
  const places = new Map(
    problem.operator.views.flatMap((views, part) =>
      views.map((view, layer) => [view, [part, layer]]),
    ),
  );
  const work = { kind: 'solver data', items: anglesDeg.length, cost: columns * rows };
  for (const { first, count } of gpu.batches(work)) {
    for (const { texture, firstLayer, firstView, count: views } of lines.batches(first, count)) {
      for (let offset = 0; offset < views; offset++) {
        const [part, layer] = places.get(firstView + offset) as number[];
        const from = [texture, [0, firstRow, firstLayer + offset]] as const;
        copyBlock(gpu, from, [problem.data[part], [0, 0, layer]], [columns, rows, 1]);
      }
    }
    yield { progress: 0 };
  }
}

function peakBytes({ grid, geometry }: Domain, { volumes, scans }: Plan['holds']): number {
  const { columns, rows, anglesDeg } = geometry;
  return 4 * (volumes * voxelCount(grid) + scans * columns * rows * anglesDeg.length);
}

/** The steps of an iterative method, from the scan's corrections to those of the finished image. */
export async function* reconstructIteratively(
  gpu: Gpu,
  { scan, support: mask }: { scan: Scan; support?: GpuVolume },
  params: IterativeParams,
  context: Context<unknown>,
  plan: Plan,
): AsyncGenerator<Step, void, void> {
  const { binning = fittingBinning(scan.geometry, params) } = params;
  const prepared = await prepareScan(gpu, scan, { ...params, binning }, context.stages);
  const gridGeometry = params.binning
    ? prepared.geometry
    : (prepared.report.geometry as ScanGeometry);
  const { grid, chosen, spans, notes } = outputGrid(scannedField(gridGeometry), params);
  const survey = surveyScan(scan.geometry, lineReader(scan, prepared.lines.air), binning);
  const domain = chooseDomain(prepared.geometry, grid, survey, params.padding);
  const cropped = voxelCount(domain.grid) > voxelCount(grid);
  gpu.checkRoom(peakBytes(domain, plan.holds) + (cropped ? 4 * voxelCount(grid) : 0));

  const image = createGpuVolume(gpu, grid, { unit: '/mm', modality: 'CT' });
  const estimate = cropped ? createGpuVolume(gpu, domain.grid) : image;
  const crop = (): void => {
    if (cropped)
      copyBlock(gpu, [estimate.texture, domain.first], [image.texture, [0, 0, 0]], grid.size);
  };
  const subsets = orderedSubsets(scan.views.length, plan.subsets);
  const operator = await createProjector(gpu, domain.geometry, domain.grid, { ...plan, subsets });
  const x: Vector = [estimate.texture];
  const [across, up] = binSize(scan.geometry, binning);
  const problem: ScanProblem = {
    operator,
    data: createVector(gpu, operator.range),
    x,
    support: mask && (await supportOn(gpu, mask, domain.grid)),
    domain,
    attenuation: survey.typicalLine / (1.5 * domain.radiusMm),
    typicalLine: survey.typicalLine,
    noise: survey.noise / Math.sqrt(across * up),
  };

  const algebra = await createAlgebra(gpu, operator.domain);
  const continuable = plan.converges && context.previous?.unit === '/mm';
  const previous = continuable ? context.continueOn(grid) : undefined;
  if (previous) await startFrom(gpu, previous, estimate);
  else if (plan.positive) algebra.fill(x, problem.attenuation / 2);
  crop();
  yield {
    outputs: { image },
    progress: 0,
    notes: [...prepared.notes, ...notes, ...domain.notes, ...(previous ? [CONTINUED] : [])],
    chosen: { ...chosen, ...prepared.chosen, binning, subsets: plan.subsets },
    spans: { ...spans, ...prepared.spans, subsets: [1, scan.views.length] },
    report: prepared.report,
  };

  if (!previous && params.start === 'fdk') {
    yield* startAnalytically(gpu, scan, { ...params, binning }, context, estimate);
  }
  if (problem.support) algebra.multiply(x, problem.support);
  yield* loadData(gpu, prepared.lines, problem);
  const { solver, ...decisions } = await plan.solver(problem);
  yield { progress: 0, ...decisions };
  for (const step of stepsOf(gpu, solver, params.iterations)) {
    if (context.watched || step.progress === 1) crop();
    yield step;
  }
  yield await prepared.finish(image);
}
