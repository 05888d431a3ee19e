import { Dataset, type File } from 'h5wasm';
import { fromColumns } from '../../core/affine';
import type { Opened } from '../../core/data';
import { InputError } from '../../core/errors';
import { formatSize } from '../../core/format';
import type { Grid } from '../../core/grid';
import { PROTON_HZ_PER_TESLA, type KSpace } from '../../core/kspace';
import { info, warning, type Note } from '../../core/note';
import { dot, norm, product, scale, subtract, vec3, type Vec3 } from '../../core/vec';
import { allocate } from '../binary';
import { baseName } from '../files';
import { placedGrid } from '../placement';
import { finiteValues, trajectoryOf } from './arrays';
import { FLAGS, isFlagged, keptSamples, parseHeader, readReadouts } from './ismrmrd-records';
import type { Header, Readout } from './ismrmrd-records';

type Encoding = Header['encoding'][number];
/** The readouts of each frame of each slice. */
type Images = Readout[][][];

const vectorOf = ({ x, y, z }: Record<'x' | 'y' | 'z', number>): Vec3 => [x, y, z];

function groupedBy(readouts: Readout[], keyOf: (head: Readout['head']) => number): Readout[][] {
  const groups = new Map<number, Readout[]>();
  for (const readout of readouts) {
    const key = keyOf(readout.head);
    if (!groups.get(key)?.push(readout)) groups.set(key, [readout]);
  }
  return [...groups].sort(([a], [b]) => a - b).map(([, group]) => group);
}

const heightOf = ([{ head }]: Readout[]): number => dot(head.position, head.slice_dir);

function imagesOf(readouts: Readout[]): Images {
  const frameOf = ({ idx }: Readout['head']): number =>
    [idx.repetition, idx.set, idx.phase, idx.contrast].reduce(
      (key, counter) => key * 4096 + counter,
    );
  const images = groupedBy(readouts, ({ idx }) => idx.slice)
    .sort((a, b) => heightOf(a) - heightOf(b))
    .map((slice) => groupedBy(slice, frameOf));
  if (images.some(({ length }) => length !== images[0].length)) {
    throw new InputError('its slices have different numbers of echoes or repetitions');
  }
  return images;
}

/** The samples of a list of readouts, a coil after another. */
function byCoil(readouts: Readout[], coils: number): Float32Array[] {
  return Array.from({ length: coils }, (_, coil) =>
    readouts.map((readout) => keptSamples(readout, coil)),
  ).flat();
}

function joined(parts: Float32Array[]): Float32Array {
  const all = new Float32Array(parts.reduce((sum, { length }) => sum + length, 0));
  let start = 0;
  for (const part of parts) all.set(part, (start += part.length) - part.length);
  return finiteValues(all);
}

/** Puts readouts on the lines of one image. Repeats are averaged, and calibration lines fill gaps. */
function placeLines(
  target: Float32Array,
  readouts: Readout[],
  { encodedSpace, encodingLimits }: Encoding,
): void {
  const size = vectorOf(encodedSpace.matrixSize);
  const centres = [encodingLimits.kspace_encoding_step_1, encodingLimits.kspace_encoding_step_2];
  const lineOf = ({ idx }: Readout['head']): number => {
    const [y, z] = [idx.kspace_encode_step_1, idx.kspace_encode_step_2].map(
      (step, i) =>
        step + (centres[i] && size[i + 1] > 1 ? (size[i + 1] >> 1) - centres[i].center : 0),
    );
    if (y >= 0 && y < size[1] && z >= 0 && z < size[2]) return y + size[1] * z;
    throw new InputError(
      `line ${y} of partition ${z} lies outside its matrix of ${formatSize(size)}`,
    );
  };
  for (const repeats of groupedBy(readouts, lineOf)) {
    const imaging = repeats.filter((readout) => !isFlagged(readout, FLAGS.calibrationOnly));
    const used = imaging.length > 0 ? imaging : repeats;
    for (const readout of used)
      addReadout(target, readout, size, lineOf(readout.head), 1 / used.length);
  }
}

function addReadout(
  target: Float32Array,
  readout: Readout,
  size: Vec3,
  line: number,
  weight: number,
): void {
  const {
    number_of_samples: count,
    discard_pre: skipped,
    center_sample: centre,
    active_channels: coils,
  } = readout.head;
  const first = count === size[0] ? 0 : (size[0] >> 1) - centre;
  const reversed = isFlagged(readout, FLAGS.reversed);
  for (let coil = 0; coil < coils; coil++) {
    const samples = keptSamples(readout, coil);
    for (let i = 0; i < samples.length / 2; i++) {
      const x = first + (reversed ? count - 1 - skipped - i : skipped + i);
      if (x < 0 || x >= size[0])
        throw new InputError(
          `a readout of ${count} samples does not fit its matrix of ${formatSize(size)}`,
        );
      const at = 2 * (coil * product(size) + line * size[0] + x);
      target[at] += weight * samples[2 * i];
      target[at + 1] += weight * samples[2 * i + 1];
    }
  }
}

type Layout = Pick<KSpace, 'size' | 'samples' | 'trajectory'>;

function cartesianLayout(images: Readout[][], encoding: Encoding, coils: number): Layout {
  const size = vectorOf(encoding.encodedSpace.matrixSize);
  const samples = allocate([2, ...size, coils, images.length], 'float32') as Float32Array;
  const length = samples.length / images.length;
  images.forEach((readouts, i) =>
    placeLines(samples.subarray(i * length, (i + 1) * length), readouts, encoding),
  );
  return { size, samples: finiteValues(samples) };
}

/** A third number beside a plane's kx and ky is a density weight, by the format's custom. */
function pathOf(readouts: Readout[], axes: number): Float32Array {
  return joined(
    readouts.map(({ head, traj }) => {
      const stored = head.trajectory_dimensions;
      if (stored < axes)
        throw new InputError(`it is not Cartesian, and stores no trajectory of ${axes} axes`);
      const kept = traj.subarray(
        stored * head.discard_pre,
        traj.length - stored * head.discard_post,
      );
      return kept.filter((_, i) => i % stored < axes);
    }),
  );
}

function trajectoryLayout(images: Readout[][], encoding: Encoding, coils: number): Layout {
  const axes = encoding.reconSpace.matrixSize.z > 1 ? 3 : 2;
  const [path, ...others] = images.map((readouts) => pathOf(readouts, axes));
  const length = keptSamples(images[0][0], 0).length / 2;
  const same = (other: Float32Array): boolean =>
    other.length === path.length && other.every((k, i) => k === path[i]);
  if (path.length !== axes * length * images[0].length || !others.every(same)) {
    throw new InputError('its readouts differ in length, or its slices and frames in trajectory');
  }
  return {
    size: [length, images[0].length, 1],
    samples: joined(images.flatMap((readouts) => byCoil(readouts, coils))),
    trajectory: trajectoryOf(path, axes, 'cycles-per-pixel'),
  };
}

/** The middle voxel of the first slice lies at its readouts' position. Oversampling is cut away. */
function gridOf(
  images: Images,
  { encodedSpace, reconSpace, trajectory }: Encoding,
  notes: Note[],
): Grid {
  const { matrixSize, fieldOfView_mm } = trajectory === 'cartesian' ? encodedSpace : reconSpace;
  const [matrix, field, wanted] = [matrixSize, fieldOfView_mm, reconSpace.fieldOfView_mm].map(
    vectorOf,
  );
  const size = vec3((axis) =>
    Math.max(1, Math.round(matrix[axis] * Math.min(1, wanted[axis] / field[axis]))),
  );
  const { position, read_dir, phase_dir, slice_dir } = images[0][0][0].head;
  const steps = [read_dir, phase_dir, slice_dir].map((direction, axis) =>
    scale(
      norm(direction) > 0 ? direction : vec3((i) => Number(i === axis)),
      field[axis] / matrix[axis],
    ),
  );
  const origin = steps.reduce(
    (at, step, axis) => subtract(at, scale(step, size[axis] >> 1)),
    position,
  );

  const gaps = images.slice(1).map(([frame], i) => heightOf(frame) - heightOf(images[i][0]));
  if (gaps[0] > 0 && size[2] === 1) steps[2] = scale(slice_dir, gaps[0]);
  if (gaps.some((gap) => Math.abs(gap - size[2] * norm(steps[2])) > 0.01)) {
    notes.push(warning('Its slices are not evenly spaced, and are stacked as if they were.'));
  }
  return placedGrid(
    [size[0], size[1], size[2] * images.length],
    fromColumns(steps[0], steps[1], steps[2], origin),
  );
}

/** Reads the first encoding space of an ISMRMRD file. Any other HDF5 file gives nothing. */
export function readIsmrmrd(path: string, file: File): Opened[] | undefined {
  const names = file.paths();
  const group = file
    .keys()
    .find((key) => names.includes(`${key}/xml`) && names.includes(`${key}/data`));
  const [xml, data] = group ? ['xml', 'data'].map((name) => file.get(`${group}/${name}`)) : [];
  if (!(xml instanceof Dataset && data instanceof Dataset)) return undefined;
  const header = parseHeader(xml);
  const [encoding] = header.encoding;
  if (encoding.trajectory === 'epi')
    throw new InputError('echo-planar data needs a ghost correction, which is not offered');
  const all = readReadouts(data);
  const noise = all.filter((readout) => isFlagged(readout, FLAGS.noise));
  const readouts = all.filter(
    (readout) =>
      readout.head.encoding_space_ref === 0 &&
      !isFlagged(readout, [...FLAGS.noise, ...FLAGS.auxiliary]),
  );
  if (readouts.length === 0) throw new InputError('it holds no imaging acquisitions');
  const coils = readouts[0].head.active_channels;
  if ([...noise, ...readouts].some(({ head }) => head.active_channels !== coils)) {
    throw new InputError('its acquisitions have different numbers of coils');
  }

  const images = imagesOf(readouts);
  const others = all.length - readouts.length - noise.length;
  const notes = [
    info(
      `Acquisitions: ${readouts.length} for the image, ${noise.length} of noise, ${others} left out.`,
    ),
  ];
  const layoutOf = encoding.trajectory === 'cartesian' ? cartesianLayout : trajectoryLayout;
  const hertz = header.experimentalConditions?.H1resonanceFrequency_Hz;
  const kspace: KSpace = {
    kind: 'kspace',
    ...layoutOf(images.flat(), encoding, coils),
    coils,
    frames: images[0].length,
    slices: images.length,
    noise: noise.length > 0 ? joined(byCoil(noise, coils)) : undefined,
    grid: gridOf(images, encoding, notes),
    echoTimesMs: header.sequenceParameters?.TE,
    fieldStrengthT: hertz && hertz / PROTON_HZ_PER_TESLA,
  };
  return [{ name: baseName(path), data: kspace, notes }];
}
