import type { Gpu } from '../../gpu/gpu';
import type { GpuVolume } from '../../gpu/volume';
import { Renderer } from '../renderer';

/** A renderer of `images`, by name, for Node, where there is no canvas and no animation frame. */
export function headlessRenderer(gpu: Gpu, images: Record<string, GpuVolume>): Promise<Renderer> {
  const never = (): number => 0;
  Object.assign(globalThis, {
    self: { requestAnimationFrame: never, cancelAnimationFrame: never },
  });
  return Renderer.create(gpu, { width: 1, height: 1 } as OffscreenCanvas, {
    load: () => Promise.resolve(),
    image: ({ dataset }) => images[dataset],
    stamp: ({ dataset }) => String(images[dataset]?.texture.id),
  });
}
