import { buffer, positionGeometry, texture, texture3D, wgsl, wgslFn } from 'three/tsl';
import {
  CustomBlending,
  DataTexture,
  ExternalTexture,
  FloatType,
  LinearFilter,
  NearestFilter,
  NodeMaterial,
  OneFactor,
  OneMinusSrcAlphaFactor,
  QuadMesh,
  RedFormat,
  type Texture,
  type TextureNode,
  type WebGPURenderer,
} from 'three/webgpu';
import { WgslReflect, type VariableInfo } from 'wgsl_reflect/wgsl_reflect.module.js';
import type { Device } from '../gpu/device';
import { pack, type ShaderValue } from '../gpu/pack';
import type { DeviceTexture } from '../gpu/resources';
import { linkShader } from '../gpu/shaders';
import type { Palette } from './palettes';

type Bound = DeviceTexture | Palette;

/** The value of the shader's `params`, and a texture or palette for each of its other variables. */
export type PassBindings = { params: ShaderValue } & Record<string, unknown>;

let versions = 0;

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
    generateMipmaps: false,
  });
}

function toThree(bound: Bound, filterable: boolean): Texture {
  const made =
    bound.kind === 'palette'
      ? new DataTexture(bound.bytes, bound.width, bound.bytes.length / 4 / bound.width)
      : shareTexture(bound, filterable);
  // three.js tells that a binding has changed by the version of its texture.
  return Object.assign(made, { version: ++versions });
}

/**
 * A shader that colours a whole view, as a three.js material. It is written like a kernel: a uniform
 * `params`, textures by name, and `fn pixel(at: vec2f) -> vec4f`, whose premultiplied colour is laid
 * over what is there. New textures and values compile nothing.
 */
export class Pass {
  private readonly params: VariableInfo;
  private readonly textures: VariableInfo[];
  private readonly packed: Float32Array;
  private readonly slots = new Map<string, { bound: Bound; node: TextureNode }>();
  private quad?: QuadMesh;

  private constructor(
    private readonly code: string,
    private readonly filterable: boolean,
  ) {
    const { uniforms, textures } = new WgslReflect(code);
    this.params = uniforms[0];
    this.textures = textures;
    this.packed = new Float32Array(this.params.size / 4);
  }

  static async link(device: Device, name: string, flags: Record<string, boolean>): Promise<Pass> {
    const { filterable } = device.info;
    const code = await linkShader(name, { flags: { FILTERABLE: filterable, ...flags } });
    return new Pass(code, filterable);
  }

  draw(three: WebGPURenderer, bindings: PassBindings): void {
    pack(new DataView(this.packed.buffer), 0, this.params.type, bindings.params);
    for (const { name } of this.textures) this.bind(name, bindings[name] as Bound);
    this.quad ??= this.createQuad();
    this.quad.render(three);
  }

  private bind(name: string, bound: Bound): void {
    const slot = this.slots.get(name);
    if (slot?.bound === bound) return;
    const value = toThree(bound, this.filterable);
    const node =
      slot?.node ?? (bound.kind === 'palette' ? texture : texture3D)(value).setName(name);
    if (slot) node.value.dispose();
    node.value = value;
    this.slots.set(name, { bound, node });
  }

  /** three.js declares the bindings itself, so the shader's own are dropped and its names kept. */
  private createQuad(): QuadMesh {
    const volume = this.textures.find(({ type }) => type.name === 'texture_3d');
    const body = this.code
      .replace(/@group\(\d+\)[^;]+;/g, '')
      .replace(/\bparams\b/g, 'packed.value[0]')
      .replace(/\blinearSampler\b/g, `${volume?.name}_sampler`);
    const params = buffer(this.packed, this.params.type.name as 'vec4', 1).setName('packed');
    // A texture is declared only if a node uses it, so each is passed as an argument.
    const inputs = this.textures.map(({ name, type }) => `, ${name}In: ${type.name}<f32>`);
    const main = wgslFn(`fn colourAt(at: vec2f${inputs.join('')}) -> vec4f { return pixel(at); }`, [
      params as never,
      wgsl(body),
    ]);
    const nodes = [...this.slots].map(([name, { node }]) => [`${name}In`, node]);
    return new QuadMesh(
      Object.assign(new NodeMaterial(), {
        fragmentNode: main({ at: positionGeometry.xy, ...Object.fromEntries(nodes) }),
        blending: CustomBlending,
        blendSrc: OneFactor,
        blendDst: OneMinusSrcAlphaFactor,
        depthTest: false,
      }),
    );
  }
}

/** Links each variant of a shader once, when it is first wanted. */
export function passVariants(
  device: Device,
  name: string,
): (flags?: Record<string, boolean>) => Promise<Pass> {
  const passes = new Map<string, Promise<Pass>>();
  return (flags = {}) => {
    const key = JSON.stringify(flags);
    const pass = passes.get(key) ?? Pass.link(device, name, flags);
    passes.set(key, pass);
    return pass;
  };
}
