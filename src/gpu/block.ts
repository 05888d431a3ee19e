import { applyToPoint } from '../core/affine';
import { worldToIndex, type Grid } from '../core/grid';
import { clamp, vec3, type Vec3 } from '../core/vec';
import type { DeviceTexture } from './resources';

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
