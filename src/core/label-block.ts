import { InputError } from './errors';
import type { Samples } from './samples';
import { product, vec3, type Vec3 } from './vec';
import type { Label, Volume } from './volume';

/** A box of voxels in a larger grid. */
export interface Box {
  first: Vec3;
  size: Vec3;
}

export type PlacedLabel = Label & Box;

/** One label's voxels as 1, and all others as 0, in a box around it. */
export interface LabelBlock extends Box {
  inside: Uint8Array;
}

const GREATEST_LABEL = 65535;
const MOST_LABELS = 2000;
const GOLDEN_ANGLE = 2.39996;

/** A name and a colour for a label that has none. Neighbouring values get hues far apart. */
export function plainLabel(value: number): Label {
  const hue = (value - 1) * GOLDEN_ANGLE;
  const colour = vec3((i) => Math.round(160 + 95 * Math.cos(hue - (2 * Math.PI * i) / 3)));
  return { value, name: `Label ${value}`, colour };
}

/** The smallest box around each nonzero value. */
export function labelBoxes(voxels: Samples, [width, height, depth]: Vec3): Map<number, Box> {
  const limits = new Map<number, { low: number[]; high: number[] }>();
  function include(value: number, from: Vec3, to: Vec3): void {
    const { low, high } = limits.get(value) ?? { low: [...from], high: [...to] };
    limits.set(value, { low, high });
    if (
      !Number.isInteger(value) ||
      value < 0 ||
      value > GREATEST_LABEL ||
      limits.size > MOST_LABELS
    ) {
      throw new InputError(
        `A label map holds up to ${MOST_LABELS} whole numbers from 0 to ${GREATEST_LABEL}, and this image does not.`,
      );
    }
    for (let axis = 0; axis < 3; axis++) {
      low[axis] = Math.min(low[axis], from[axis]);
      high[axis] = Math.max(high[axis], to[axis]);
    }
  }
  for (let row = 0; row < height * depth; row++) {
    const [y, z] = [row % height, Math.floor(row / height)];
    for (let x = 0; x < width; x++) {
      const value = voxels[row * width + x];
      if (value === 0) continue;
      const runStart = x;
      while (x + 1 < width && voxels[row * width + x + 1] === value) x++;
      include(value, [runStart, y, z], [x, y, z]);
    }
  }
  const boxes = [...limits].map(([value, { low, high }]): [number, Box] => [
    value,
    { first: vec3((i) => low[i]), size: vec3((i) => high[i] - low[i] + 1) },
  ]);
  return new Map(boxes.sort(([a], [b]) => a - b));
}

/** The labels that have voxels, in rising order, each with its box. */
export function presentLabels({ data, grid, labels, components, frames }: Volume): PlacedLabel[] {
  if (components * frames > 1) throw new InputError('A label map has one value for each voxel.');
  return [...labelBoxes(data, grid.size)].map(([value, box]) => ({
    ...(labels?.find((label) => label.value === value) ?? plainLabel(value)),
    ...box,
  }));
}

/** Calls `visit` for each voxel of `box` that lies in a grid of `size`, with its index in both. */
export function eachInBox(
  box: Box,
  size: Vec3,
  visit: (inBox: number, inGrid: number) => void,
): void {
  const from = vec3((i) => Math.max(0, box.first[i]));
  const to = vec3((i) => Math.min(size[i], box.first[i] + box.size[i]));
  for (let z = from[2]; z < to[2]; z++) {
    for (let y = from[1]; y < to[1]; y++) {
      const boxRow =
        box.size[0] * (y - box.first[1] + box.size[1] * (z - box.first[2])) - box.first[0];
      const gridRow = size[0] * (y + size[1] * z);
      for (let x = from[0]; x < to[0]; x++) visit(boxRow + x, gridRow + x);
    }
  }
}

export const widened = ({ first, size }: Box, margin: Vec3): Box => ({
  first: vec3((i) => first[i] - margin[i]),
  size: vec3((i) => size[i] + 2 * margin[i]),
});

/** `box` may reach beyond the grid, where nothing is inside. */
export function blockOf(voxels: Samples, size: Vec3, value: number, box: Box): LabelBlock {
  const inside = new Uint8Array(product(box.size));
  eachInBox(box, size, (inBox, inGrid) => (inside[inBox] = Number(voxels[inGrid] === value)));
  return { first: box.first, size: box.size, inside };
}

/** The index of the voxel at `offset` in a grid of `size`. */
export const voxelOf = (offset: number, [width, height]: Vec3): Vec3 => [
  offset % width,
  Math.floor(offset / width) % height,
  Math.floor(offset / (width * height)),
];
