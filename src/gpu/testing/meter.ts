import type { Device } from '../device';
import { COMPONENTS, type TextureFormat } from '../resources';

/**
 * Counts every buffer and texture that `device` creates from now on, apart from the engine's own
 * accounts. The result gives the most bytes that were alive at once since it was last called.
 */
export function meterMemory({ handle, stream }: Device): () => number {
  let alive = stream.uniformBuffer.size;
  let peak = alive;
  function counted<R extends GPUBuffer | GPUTexture>(resource: R, bytes: number): R {
    peak = Math.max(peak, (alive += bytes));
    const destroy = resource.destroy.bind(resource);
    return Object.assign(resource, {
      destroy() {
        alive -= bytes;
        destroy();
      },
    });
  }
  const createBuffer = handle.createBuffer.bind(handle);
  const createTexture = handle.createTexture.bind(handle);
  handle.createBuffer = (descriptor) => counted(createBuffer(descriptor), descriptor.size);
  handle.createTexture = (descriptor) => {
    const texture = createTexture(descriptor);
    const texels = texture.width * texture.height * texture.depthOrArrayLayers;
    return counted(texture, 4 * texels * COMPONENTS[texture.format as TextureFormat]);
  };
  return () => {
    const most = peak;
    peak = alive;
    return most;
  };
}
