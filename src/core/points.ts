import type { Vec3 } from './vec';

/** Landmarks or seeds. */
export interface Points {
  kind: 'points';
  positionsMm: readonly Vec3[];
  /** For landmark pairs: the same places in the moving image. `positionsMm` are in the fixed one. */
  movingMm?: readonly Vec3[];
}
