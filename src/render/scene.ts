import type { Vec3 } from '../core/vec';

export type SliceViewId = 'axial' | 'coronal' | 'sagittal';
export type ViewId = SliceViewId | 'volume';

/** The values drawn as black and as white. */
export type ValueWindow = readonly [low: number, high: number];

export interface Layer {
  dataset: string;
  window: ValueWindow;
}

/** What to draw. The page owns it and sends it to the renderer whole. */
export interface Scene {
  layer?: Layer;
  crosshairMm: Vec3;
  /** Where the 3D camera is: turned about the head-foot axis from the front, then raised. */
  orbit: { azimuthDeg: number; elevationDeg: number };
}
