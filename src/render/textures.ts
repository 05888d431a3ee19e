import {
  DataTexture,
  ExternalTexture,
  FloatType,
  LinearFilter,
  NearestFilter,
  RedFormat,
  StorageTexture,
  type Texture,
} from 'three/webgpu';
import type { DeviceTexture } from '../gpu/resources';
import type { Palette } from './palettes';
import type { Size } from './picture';

/** A picture that a compute shader writes, a strip at a time if need be. */
export interface Film {
  kind: 'film';
  size: Size;
  texture: Texture;
}

/** What a texture variable of a shader can be given. */
export type Bound = DeviceTexture | Palette | Film;

let versions = 0;

/** three.js tells that a binding has changed by the version of its texture. */
const distinct = (texture: Texture): Texture =>
  Object.assign(texture, { version: ++versions, generateMipmaps: false });

/** `used` if it has this size, or else a new film in its place. */
export function filmOf(size: Size, used?: Film): Film {
  if (used && String(used.size) === String(size)) return used;
  used?.texture.dispose();
  return { kind: 'film', size, texture: distinct(new StorageTexture(...size)) };
}

/** Lets three.js sample a 3D texture that kernels write, with no copy. */
function shareTexture({ handle, size }: DeviceTexture, filterable: boolean): Texture {
  const [width, height, depth] = size;
  const filter = filterable ? LinearFilter : NearestFilter;
  return Object.assign(new ExternalTexture(handle), {
    is3DTexture: true,
    isData3DTexture: true,
    image: { width, height, depth },
    type: FloatType,
    format: RedFormat,
    minFilter: filter,
    magFilter: filter,
  });
}

/** A film's own texture, or a new one that the caller disposes of. */
export function threeTexture(bound: Bound, filterable: boolean): Texture {
  if (bound.kind === 'film') return bound.texture;
  if (bound.kind === 'texture') return distinct(shareTexture(bound, filterable));
  return distinct(new DataTexture(bound.bytes, bound.width, bound.bytes.length / 4 / bound.width));
}
