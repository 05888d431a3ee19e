import { ExternalTexture, FloatType, NearestFilter, RedFormat, type Texture } from 'three/webgpu';
import type { DeviceTexture } from '../gpu/resources';

/** Lets three.js sample a 3D texture that kernels write, with no copy. */
export function shareTexture({ handle, size: [width, height, depth] }: DeviceTexture): Texture {
  return Object.assign(new ExternalTexture(handle), {
    is3DTexture: true,
    isData3DTexture: true,
    image: { width, height, depth },
    type: FloatType,
    format: RedFormat,
    minFilter: NearestFilter,
    magFilter: NearestFilter,
  });
}
