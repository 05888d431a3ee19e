import type { Grid } from '../core/grid';
import { asFloat32, type Samples } from '../core/samples';
import { frameOf, makeVolume, type ImageHeader, type Volume } from '../core/volume';
import type { Gpu } from './gpu';
import type { DeviceTexture } from './resources';

/** One frame of an image on the GPU: `r32float`, or `rgba32float` if it has several components. */
export interface GpuVolume extends ImageHeader {
  kind: 'image';
  texture: DeviceTexture;
}

export function createGpuVolume(
  gpu: Gpu,
  grid: Grid,
  header: Partial<ImageHeader> = {},
): GpuVolume {
  const { components = 1, content = 'intensity' } = header;
  const texture = gpu.texture(grid.size, components === 1 ? 'r32float' : 'rgba32float');
  return { ...header, kind: 'image', grid, content, components, frames: 1, texture };
}

export function copyVolume(gpu: Gpu, image: GpuVolume): GpuVolume {
  const texture = gpu.texture(image.texture.size, image.texture.format);
  gpu.copy(image.texture, texture);
  return { ...image, texture };
}

/** The header alone, as plain data. */
export function headerOf(image: Volume | GpuVolume): ImageHeader {
  const entries = Object.entries(image);
  return Object.fromEntries(
    entries.filter(([key]) => !['kind', 'data', 'texture'].includes(key)),
  ) as unknown as ImageHeader;
}

/** Copies voxels of `from` values each into voxels of `to` values each. */
function restride(samples: Samples, from: number, to: number): Float32Array {
  if (from === to) return asFloat32(samples);
  const result = new Float32Array((samples.length / from) * to);
  for (let component = 0; component < Math.min(from, to); component++) {
    for (let i = component, j = component; i < samples.length; i += from, j += to) {
      result[j] = samples[i];
    }
  }
  return result;
}

/** Fills `texture` with a frame of `volume`, a slice at a time so that no whole copy is made. */
export function writeFrame(gpu: Gpu, texture: DeviceTexture, volume: Volume, frame: number): void {
  const { components, grid } = volume;
  const samples = frameOf(volume, frame);
  const length = samples.length / grid.size[2];
  for (let slice = 0; slice < grid.size[2]; slice++) {
    const values = samples.subarray(slice * length, (slice + 1) * length);
    gpu.write(texture, restride(values, components, components === 1 ? 1 : 4), slice);
  }
}

export function uploadVolume(gpu: Gpu, volume: Volume): GpuVolume {
  const uploaded = createGpuVolume(gpu, volume.grid, headerOf(volume));
  writeFrame(gpu, uploaded.texture, volume, 0);
  return uploaded;
}

export async function downloadVolume(gpu: Gpu, image: GpuVolume): Promise<Volume> {
  const { components, content } = image;
  const texels = new Float32Array(await gpu.read(image.texture));
  const values = restride(texels, components === 1 ? 1 : 4, components);
  if (content !== 'labels') return makeVolume(image.grid, values, headerOf(image));
  const Integers = values.every((label) => label < 256) ? Uint8Array : Uint32Array;
  return makeVolume(image.grid, new Integers(values), headerOf(image));
}
