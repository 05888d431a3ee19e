import { determinant } from '../../core/affine';
import { indexToWorld } from '../../core/grid';
import { bytesOf, sampleTypeOf, type SampleType } from '../../core/samples';
import type { Volume } from '../../core/volume';

const DATA_TYPES: Record<SampleType, number> = {
  uint8: 2,
  int16: 4,
  int32: 8,
  float32: 16,
  float64: 64,
  int8: 256,
  uint16: 512,
  uint32: 768,
};

/** Where the fields of a NIfTI-1 header start. */
const AT = {
  headerSize: 0,
  dim: 40,
  dataType: 70,
  pixdim: 76,
  voxelOffset: 108,
  units: 123,
  formCodes: 252,
  quaternion: 256,
  srow: 280,
  magic: 344,
  voxels: 352,
};

const SCANNER_FRAME = 1;
const MILLIMETRES_AND_SECONDS = 2 | 8;

/** The b, c and d of the unit quaternion, with a ≥ 0, of a row-major rotation. */
function quaternionOf([xx, xy, xz, yx, yy, yz, zx, zy, zz]: number[]): number[] {
  // Each row is the quaternion times four times one of its parts; the largest part is the safest.
  const rows = [
    [1 + xx + yy + zz, zy - yz, xz - zx, yx - xy],
    [zy - yz, 1 + xx - yy - zz, xy + yx, xz + zx],
    [xz - zx, xy + yx, 1 - xx + yy - zz, yz + zy],
    [yx - xy, xz + zx, yz + zy, 1 - xx - yy + zz],
  ];
  const diagonal = rows.map((row, index) => row[index]);
  const best = rows[diagonal.indexOf(Math.max(...diagonal))];
  const length = Math.hypot(...best) * (best[0] < 0 ? -1 : 1);
  return best.slice(1).map((part) => part / length);
}

export function writeNifti(volume: Volume): Blob {
  const { grid, data, frames } = volume;
  // NIfTI's world is RAS: x and y, the first two rows, change sign.
  const toRas = indexToWorld(grid).map((value, index) => (index < 8 ? -value : value));
  const handedness = Math.sign(determinant(toRas));
  const rotation = grid.direction.map(
    (cosine, index) => cosine * (index < 6 ? -1 : 1) * (index % 3 === 2 ? handedness : 1),
  );

  const header = new Uint8Array(AT.voxels);
  const put = (at: number, values: ArrayBufferView): void => header.set(bytesOf(values), at);
  put(AT.headerSize, Int32Array.of(348));
  put(AT.dim, Int16Array.of(frames > 1 ? 4 : 3, ...grid.size, frames, 1, 1, 1));
  put(AT.dataType, Int16Array.of(DATA_TYPES[sampleTypeOf(data)], 8 * data.BYTES_PER_ELEMENT));
  put(AT.pixdim, Float32Array.of(handedness, ...grid.spacingMm, volume.frameIntervalS ?? 1));
  put(AT.voxelOffset, Float32Array.of(AT.voxels, 1, 0));
  put(AT.units, Uint8Array.of(MILLIMETRES_AND_SECONDS));
  put(AT.formCodes, Int16Array.of(SCANNER_FRAME, SCANNER_FRAME));
  put(AT.quaternion, Float32Array.of(...quaternionOf(rotation), toRas[3], toRas[7], toRas[11]));
  put(AT.srow, Float32Array.from(toRas));
  put(AT.magic, new TextEncoder().encode('n+1'));
  return new Blob([header, bytesOf(data)]);
}
