import { z } from 'zod';
import { InputError } from '../core/errors';
import { formatSize } from '../core/format';
import { centredGrid, subGrid, type Grid } from '../core/grid';
import { info, type Note } from '../core/note';
import { magnificationOf, type ScanGeometry } from '../core/scan';
import { product, radians, scale, vec3, type Vec3 } from '../core/vec';
import type { Step } from '../method/method';
import { override, param, triple } from '../method/params';

/** The parameters that place any reconstruction. */
export const gridParams = {
  voxel: override({
    label: 'Voxel size',
    help: 'By default a detector pixel at the axis, or what fits the field of view into the size.',
    unit: 'mm',
    min: 1e-6,
    max: 1e6,
    logarithmic: true,
  }),
  size: triple({
    label: 'Size',
    help: 'Voxels along x, y and z. By default they cover the field of view.',
    unit: 'voxels',
    min: 1,
    max: 16384,
    integer: true,
    advanced: true,
  }),
  slab: param(
    z
      .string()
      .regex(/^\d+\/\d+$/, 'expected a part and a count, as in 2/4')
      .optional(),
    {
      type: 'text',
      example: 'I/N',
      label: 'Slab',
      help: 'Reconstruct only part I of N along z, counting from 1.',
      advanced: true,
    },
  ),
};

type GridParams = z.output<z.ZodObject<typeof gridParams>>;

/** A default grid is at most 1 GiB, and within the texture size that every GPU has. */
const MAX_DEFAULT_VOXELS = 2 ** 28;
const MAX_DEFAULT_SIDE = 2048;

function slabOf(grid: Grid, slab: string): Grid {
  const [part, parts] = slab.split('/').map(Number);
  const [width, height, depth] = grid.size;
  if (part < 1 || part > parts || parts > depth) {
    throw new InputError(
      `slab ${slab}: I counts from 1 to N, and N is at most the ${depth} slices`,
    );
  }
  const [first, end] = [part - 1, part].map((cut) => Math.floor((cut * depth) / parts));
  return subGrid(grid, [0, 0, first], [width, height, end - first]);
}

/** The detector's pixel count and pixel size at the axis, along x, y and z. */
function nativeSampling(geometry: ScanGeometry): { size: Vec3; spacing: Vec3 } {
  const onItsSide = Math.abs(Math.sin(radians(geometry.detectorRollDeg))) > Math.SQRT1_2;
  const detectorAxis = (axis: number): number => Number((axis === 2) !== onItsSide);
  return {
    size: vec3((axis) => [geometry.columns, geometry.rows][detectorAxis(axis)]),
    spacing: vec3((axis) => geometry.pixelPitch[detectorAxis(axis)] / magnificationOf(geometry)),
  };
}

/** The grid that `params` ask for, and the values chosen for those that they leave out. */
export function outputGrid(
  geometry: ScanGeometry,
  params: GridParams,
): { grid: Grid; chosen: GridParams; spans: Step['spans']; notes: Note[] } {
  const native = nativeSampling(geometry);
  const coarsening = params.size
    ? native.size[0] / Math.max(params.size[0], params.size[1])
    : Math.max(
        1,
        Math.max(...native.size) / MAX_DEFAULT_SIDE,
        Math.cbrt(product(native.size) / MAX_DEFAULT_VOXELS),
      );
  const { voxel } = params;
  const spacing: Vec3 = voxel ? [voxel, voxel, voxel] : scale(native.spacing, coarsening);
  const covering = vec3((axis) =>
    native.size[axis] === 1
      ? 1
      : Math.max(1, Math.round((native.size[axis] * native.spacing[axis]) / spacing[axis])),
  );
  const size = params.size ?? covering;
  const grid = centredGrid(size, spacing);

  const notes: Note[] = [];
  if (!params.size && !voxel && coarsening > 1) {
    notes.push(info(`The grid is reduced from ${formatSize(native.size)} to ${formatSize(size)}.`));
  }
  if (geometry.lengthUnit !== 'mm') {
    notes.push(info('The scanner is not calibrated: every “mm” here is one detector pixel.'));
  }
  return {
    grid: params.slab ? slabOf(grid, params.slab) : grid,
    chosen: { voxel: spacing[0], size: [...size] },
    spans: { voxel: [native.spacing[0] / 2, native.spacing[0] * 8] },
    notes,
  };
}
