import { applyToPoint } from '../core/affine';
import { worldToIndex, type Grid } from '../core/grid';
import { add, clamp, product, subtract, vec3, type Vec3 } from '../core/vec';
import { copyBlock } from './copy-block';
import type { Gpu } from './gpu';
import type { DeviceTexture } from './resources';
import { roundUp } from './transfers';

/** Voxels of a grid, by index. */
export interface Box {
  first: Vec3;
  size: Vec3;
}

/** A part of a volume in a texture of its own. */
export interface Block extends Box {
  texture: DeviceTexture;
}

export const wholeBlock = (texture: DeviceTexture): Block => ({
  first: [0, 0, 0],
  size: texture.size,
  texture,
});

/** The voxels within `reachMm` of a point along each axis of the grid, and their next neighbours. */
export function boxAround(grid: Grid, centreMm: Vec3, reachMm: Vec3): Box {
  const centre = applyToPoint(worldToIndex(grid), centreMm);
  const bound = (sign: number): Vec3 =>
    vec3((i) =>
      clamp(
        Math.floor(centre[i] + (sign * reachMm[i]) / grid.spacingMm[i]) + Number(sign > 0),
        0,
        grid.size[i] - 1,
      ),
    );
  const [first, last] = [bound(-1), bound(1)];
  return { first, size: vec3((i) => last[i] - first[i] + 1) };
}

export const holds = (outer: Box, inner: Box): boolean =>
  inner.first.every(
    (first, i) =>
      first >= outer.first[i] && first + inner.size[i] <= outer.first[i] + outer.size[i],
  );

/** Copies the voxels that two blocks of one volume have in common. */
export function copyOverlap(gpu: Gpu, from: Block, to: Block): void {
  const ends = [from, to].map(({ first, size }) => add(first, size));
  const first = vec3((i) => Math.max(from.first[i], to.first[i]));
  const size = vec3((i) => Math.min(ends[0][i], ends[1][i]) - first[i]);
  if (Math.min(...size) <= 0) return;
  const [source, target] = [from, to].map(
    (block) => [block.texture, subtract(first, block.first)] as const,
  );
  copyBlock(gpu, source, target, size);
}

/** Bricks start at multiples of this, as do the runs of voxels that one thread takes. */
export const BRICK_STEP = 8;

/**
 * Cuts a volume into bricks that each fit a texture and, if they can, `bytes`. They are slabs along
 * z for as long as those fit, and are listed with x fastest.
 */
export function bricksOf(gpu: Gpu, size: Vec3, bytes: number): Box[] {
  const most = size.map((extent) => Math.min(extent, gpu.limits.maxTextureDimension3D));
  for (const axis of [2, 1, 0]) {
    const fitting = (most[axis] * bytes) / (4 * product(vec3((i) => most[i])));
    if (fitting >= most[axis]) break;
    most[axis] = Math.min(most[axis], BRICK_STEP * Math.max(1, Math.floor(fitting / BRICK_STEP)));
  }
  const counts = vec3((i) => Math.ceil(size[i] / most[i]));
  const even = vec3((i) => roundUp(size[i] / counts[i], BRICK_STEP));
  const strides = [1, counts[0], counts[0] * counts[1]];
  return Array.from({ length: product(counts) }, (_, brick) => {
    const first = vec3((i) => (Math.floor(brick / strides[i]) % counts[i]) * even[i]);
    return { first, size: vec3((i) => Math.min(even[i], size[i] - first[i])) };
  });
}
