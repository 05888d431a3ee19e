import { voxelCount, type Grid } from '../../core/grid';
import type { ScanGeometry } from '../../core/scan';
import type { Gpu } from '../../gpu/gpu';
import { workLimit, type LinearOperator, type Work } from '../../solvers/operator';
import { volumeSpace, type Vector } from '../../solvers/vector';
import { createBackprojection } from './back';
import { createForwardProjector, createPlanes } from './forward';
import { MAX_VIEWS, raysOf, type Rays } from './rays';

export interface ProjectorOptions {
  /** The pair whose adjoint is exact, in place of the fast one. */
  matched?: boolean;
  /** The fast pair's sampling step, in voxels. */
  step?: number;
  /** The views of each subset. By default one subset holds them all. */
  subsets?: readonly (readonly number[])[];
}

/** The X-ray transform from a volume to line integrals. */
export interface Projector extends LinearOperator {
  /** For each part of the range, the view in each of its layers. */
  views: readonly (readonly number[])[];
}

/** Copying a volume into planes costs about as much as it saves on this many samples a voxel. */
const PLANES_PAY_FROM = 8;

export const allViews = (geometry: ScanGeometry): number[] => [...geometry.anglesDeg.keys()];

/** Cuts `views` into the fewest blocks that each fit one dispatch, of about equal size. */
function blocksOf(views: readonly number[]): number[][] {
  const blocks = Math.ceil(views.length / MAX_VIEWS);
  const cut = (block: number): number => Math.floor((block * views.length) / blocks);
  return Array.from({ length: blocks }, (_, block) => views.slice(cut(block), cut(block + 1)));
}

export async function createProjector(
  gpu: Gpu,
  geometry: ScanGeometry,
  grid: Grid,
  { matched = false, step = 1, subsets = [allViews(geometry)] }: ProjectorOptions = {},
): Promise<Projector> {
  const { columns, rows } = geometry;
  const viewCost = (columns * rows * Math.max(...grid.size)) / step;
  const worthPlanes = subsets[0].length * viewCost >= PLANES_PAY_FROM * voxelCount(grid);
  const planes =
    worthPlanes && !matched && step === 1 ? await createPlanes(gpu, grid.size) : undefined;
  const project = await createForwardProjector(gpu, geometry, { matched, step, planes });
  const back = await createBackprojection(gpu, geometry, grid.size, matched ? 'matched' : 'fast');
  const mean = matched ? undefined : await createBackprojection(gpu, geometry, grid.size, 'mean');
  const viewsAtOnce = Math.ceil(workLimit(gpu) / viewCost);

  function* forward(blocks: Rays[], [volume]: Vector, lines: Vector): Work {
    planes?.copy(volume);
    for (const [part, rays] of blocks.entries()) {
      for (let first = 0; first < rays.count; first += viewsAtOnce) {
        const views = rays.views.slice(first, first + viewsAtOnce);
        project(volume, { ...rays, views, count: views.length }, lines[part], first);
        yield views.length * viewCost;
      }
    }
  }

  function* adjoint(blocks: Rays[], lines: Vector, [volume]: Vector): Work {
    for (const [part, rays] of blocks.entries()) yield* back(lines[part], rays, volume, part > 0);
  }

  const operatorOf = (blocks: Rays[]): LinearOperator => ({
    domain: volumeSpace(grid.size),
    range: { layered: true, parts: blocks.map(({ count }) => [columns, rows, count]) },
    forward: (x, y) => forward(blocks, x, y),
    adjoint: (y, x) => adjoint(blocks, y, x),
    average: mean && blocks.length === 1 ? (y, x) => mean(y[0], blocks[0], x[0], false) : undefined,
  });

  const views = subsets.map(blocksOf);
  const rays = views.map((blocks) => blocks.map((block) => raysOf(geometry, grid, block)));
  return { ...operatorOf(rays.flat()), subsets: rays.map(operatorOf), views: views.flat() };
}
