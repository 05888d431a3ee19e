import type { Affine } from './affine';

/** A map from points of a fixed image to points of a moving image, as in ITK. */
export interface Transform {
  kind: 'transform';
  fixedToMoving: Affine;
}
