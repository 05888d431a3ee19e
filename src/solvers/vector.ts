import { product, type Vec3 } from '../core/vec';
import type { Gpu } from '../gpu/gpu';
import type { Bindings } from '../gpu/kernel';
import type { DeviceTexture } from '../gpu/resources';

/** The shape of a vector. It is cut into parts where one texture would be too large. */
export interface Space {
  /** Each part is a stack of 2D layers, and not a 3D texture. */
  layered: boolean;
  parts: readonly Vec3[];
  /** Where each part starts, if they are bricks of one volume. */
  firsts?: readonly Vec3[];
}

/** An `r32float` texture for each part of a space. */
export type Vector = readonly DeviceTexture[];

export const volumeSpace = (size: Vec3): Space => ({ layered: false, parts: [size] });

export const lengthOf = ({ parts }: Space): number =>
  parts.reduce((sum, size) => sum + product(size), 0);

/** A vector of zeros. */
export function createVector(gpu: Gpu, { layered, parts }: Space): Vector {
  return parts.map((size) => (layered ? gpu.layers(size) : gpu.texture(size)));
}

export function copyVector(gpu: Gpu, from: Vector, to: Vector): void {
  from.forEach((part, index) => gpu.copy(part, to[index]));
}

/** Runs a kernel on vectors of one shape, by binding name. It returns the cost of that work. */
export type Elementwise = (
  vectors: Record<string, Vector | undefined>,
  others?: Bindings,
) => number;

/** An entry point of `shaders/solvers/<shader>.wesl` that has a thread for each element. */
export async function elementwise(
  gpu: Gpu,
  { layered }: Space,
  shader: string,
  entry: string,
  flags: Record<string, boolean> = {},
): Promise<Elementwise> {
  const options = { entry, flags: { ...flags, LAYERED: layered } };
  const kernel = await gpu.kernel(`solvers/${shader}`, options);
  return (vectors, others) => {
    const given = Object.entries(vectors).filter((entry): entry is [string, Vector] => !!entry[1]);
    const parts = given[0][1].map(({ size }) => size);
    parts.forEach((size, part) => {
      const textures = Object.fromEntries(given.map(([name, vector]) => [name, vector[part]]));
      kernel.run({ ...others, ...textures }, size);
    });
    return given.length * lengthOf({ layered, parts });
  };
}
