import type { Vec3 } from './vec';

/** Landmarks or seeds. */
export interface Points {
  kind: 'points';
  positionsMm: readonly Vec3[];
}
