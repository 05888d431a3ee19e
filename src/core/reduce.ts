import { resizedGrid } from './regrid';
import { product, vec3 } from './vec';
import { frameOf, type Volume } from './volume';

/** A frame of `volume` with `factor` times fewer voxels a side: means, or of labels a sample. */
export function reducedFrame(volume: Volume, frame: number, factor: number): Volume {
  const { grid, components, content } = volume;
  const [width, height, depth] = grid.size;
  const size = vec3((axis) => Math.ceil(grid.size[axis] / factor));
  // For each voxel along each axis, the reduced one that its centre lies in.
  const [toX, toY, toZ] = size.map((extent, axis) =>
    Uint32Array.from({ length: grid.size[axis] }, (_, i) => ((i + 0.5) * extent) / grid.size[axis]),
  );
  const values = frameOf(volume, frame);
  const data = new Float32Array(product(size) * components);
  const counts = new Float32Array(product(size));
  const sampling = content === 'labels';
  for (let z = 0, from = 0; z < depth; z++) {
    for (let y = 0; y < height; y++) {
      const row = size[0] * (toY[y] + size[1] * toZ[z]);
      for (let x = 0; x < width; x++, from += components) {
        const to = row + toX[x];
        if (sampling && counts[to] > 0) continue;
        counts[to]++;
        for (let c = 0; c < components; c++) data[to * components + c] += values[from + c];
      }
    }
  }
  for (let i = 0; i < data.length; i++) data[i] /= counts[Math.floor(i / components)];
  return { ...volume, grid: resizedGrid(grid, size), frames: 1, data };
}
