import { fromColumns, type Affine } from '../core/affine';
import { boundsOf, centreOf, type Grid } from '../core/grid';
import { add, cross, dot, norm, radians, scale, subtract, type Vec3 } from '../core/vec';
import type { Scene, SliceViewId, ViewId } from './scene';

interface Axes {
  right: Vec3;
  up: Vec3;
}

/** Radiological convention: the patient's left is on the right. */
export const SLICE_AXES: Record<SliceViewId, Axes> = {
  axial: { right: [1, 0, 0], up: [0, -1, 0] },
  coronal: { right: [1, 0, 0], up: [0, 0, 1] },
  sagittal: { right: [0, 1, 0], up: [0, 0, 1] },
};

function orbitAxes({ azimuthDeg, elevationDeg }: Scene['orbit']): Axes {
  const [azimuth, elevation] = [radians(azimuthDeg), radians(elevationDeg)];
  const lean = Math.sin(elevation);
  return {
    right: [Math.cos(azimuth), Math.sin(azimuth), 0],
    up: [-Math.sin(azimuth) * lean, Math.cos(azimuth) * lean, Math.cos(elevation)],
  };
}

/**
 * The map from a view to the world, which the renderer and the page's overlays share. In the view,
 * x runs from -1 at the left to 1, y from -1 at the bottom to 1, and z is millimetres into the screen.
 */
export function viewToWorld(view: ViewId, scene: Scene, grid: Grid, aspect: number): Affine {
  const { minMm, maxMm } = boundsOf(grid);
  const extent = subtract(maxMm, minMm);
  const { right, up } = view === 'volume' ? orbitAxes(scene.orbit) : SLICE_AXES[view];
  const into = cross(up, right);
  const span = (axis: Vec3): number =>
    view === 'volume' ? 0.65 * norm(extent) : Math.abs(dot(extent, axis));
  const halfHeight = Math.max(span(up), span(right) / aspect) / 2;
  const centre = centreOf(grid);
  const depth = view === 'volume' ? 0 : dot(subtract(scene.crosshairMm, centre), into);
  return fromColumns(
    scale(right, halfHeight * aspect),
    scale(up, halfHeight),
    into,
    add(centre, scale(into, depth)),
  );
}
