import type { Gpu } from './gpu';
import type { DeviceTexture } from './resources';

const PROBES = 1 << 15;

/** Returns the step that takes a fair, sorted sample of an image's finite values, for quantiles. */
export async function createProbe(
  gpu: Gpu,
): Promise<(image: DeviceTexture) => Promise<Float32Array>> {
  const kernel = await gpu.kernel('gpu/probe');
  return (image) =>
    gpu.withScope(async (scope) => {
      const values = scope.buffer(4 * PROBES);
      kernel.run({ image, values }, [PROBES]);
      return new Float32Array(await scope.read(values)).filter(Number.isFinite).sort();
    });
}
