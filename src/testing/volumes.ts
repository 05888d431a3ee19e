import { voxelCount } from '../core/grid';
import { makeVolume } from '../core/volume';
import { eachVoxel } from './measure';

/** The volume whose voxels are `valueAt(pointMm)`: a number, or a vector for a field. */
export function volumeOf(grid, valueAt, header = {}) {
  const values = [];
  eachVoxel({ grid, data: new Uint8Array(voxelCount(grid)) }, (_, point) =>
    values.push(valueAt(point)),
  );
  const vectors = Array.isArray(values[0]) && { content: 'vectors', components: 3 };
  return makeVolume(grid, new Float32Array(values.flat()), { ...vectors, ...header });
}
