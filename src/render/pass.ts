import {
  buffer,
  globalId,
  positionGeometry,
  storageTexture,
  texture,
  texture3D,
  wgsl,
  wgslFn,
} from 'three/tsl';
import {
  CustomBlending,
  NodeMaterial,
  OneFactor,
  OneMinusSrcAlphaFactor,
  QuadMesh,
  type ComputeNode,
  type Node,
  type Texture,
  type TextureNode,
  type WebGPURenderer,
} from 'three/webgpu';
import { WgslReflect, type VariableInfo } from 'wgsl_reflect/wgsl_reflect.module.js';
import type { Device } from '../gpu/device';
import { pack, type ShaderValue } from '../gpu/pack';
import { linkShader } from '../gpu/shaders';
import type { Size } from './picture';
import { threeTexture, type Bound } from './textures';

/** The value of the shader's `params`, and a `Bound` for each of its other variables. */
export type PassBindings = { params: ShaderValue } & Record<string, unknown>;

/** The side of a workgroup. */
const TILE = 8;

/** How each type of variable is declared, and the three.js node that stands for it. */
const VARIABLES: Record<string, { type: string; node(value: Texture): TextureNode }> = {
  texture_2d: { type: 'texture_2d<f32>', node: texture },
  texture_3d: { type: 'texture_3d<f32>', node: texture3D },
  texture_storage_2d: { type: 'texture_storage_2d<rgba8unorm, write>', node: storageTexture },
};

/**
 * A shader that three.js runs for each pixel. It is written like a kernel, with a uniform `params`
 * and textures by name. New textures and values compile nothing.
 */
export class Pass {
  private readonly params: VariableInfo;
  private readonly textures: VariableInfo[];
  private readonly packed: Float32Array;
  private readonly slots = new Map<string, { bound: Bound; node: TextureNode }>();
  private quad?: QuadMesh;
  private kernel?: ComputeNode;

  private constructor(
    private readonly code: string,
    private readonly filterable: boolean,
  ) {
    const { uniforms, textures, storage } = new WgslReflect(code);
    this.params = uniforms[0];
    this.textures = [...textures, ...storage];
    this.packed = new Float32Array(this.params.size / 4);
  }

  static async link(device: Device, name: string, flags: Record<string, boolean>): Promise<Pass> {
    const { filterable } = device.info;
    const code = await linkShader(name, { flags: { FILTERABLE: filterable, ...flags } });
    return new Pass(code, filterable);
  }

  /** Lays the premultiplied colours of `fn pixel(at: vec2f) -> vec4f` over the render target. */
  draw(three: WebGPURenderer, bindings: PassBindings): void {
    this.bind(bindings);
    this.quad ??= new QuadMesh(
      Object.assign(new NodeMaterial(), {
        fragmentNode: this.call('vec2f', positionGeometry.xy, '-> vec4f { return pixel(at); }'),
        blending: CustomBlending,
        blendSrc: OneFactor,
        blendDst: OneMinusSrcAlphaFactor,
        depthTest: false,
      }),
    );
    this.quad.render(three);
  }

  /** Runs `fn expose(id: vec2u)` for at least so many pixels, as a compute shader. */
  dispatch(three: WebGPURenderer, bindings: PassBindings, size: Size): void {
    this.bind(bindings);
    this.kernel ??= this.call('vec3u', globalId, '-> void { expose(at.xy); }').computeKernel([
      TILE,
      TILE,
    ]);
    void three.compute(this.kernel, [...size.map((side) => Math.ceil(side / TILE)), 1]);
  }

  private bind(bindings: PassBindings): void {
    pack(new DataView(this.packed.buffer), 0, this.params.type, bindings.params);
    for (const { name, type } of this.textures) {
      const bound = bindings[name] as Bound;
      const slot = this.slots.get(name);
      if (slot?.bound === bound) continue;
      const value = threeTexture(bound, this.filterable);
      const node = slot?.node ?? VARIABLES[type.name].node(value).setName(name);
      if (slot && bound.kind !== 'film') node.value.dispose();
      node.value = value;
      this.slots.set(name, { bound, node });
    }
  }

  /** three.js declares the bindings itself, so the shader's own are dropped and its names kept. */
  private call(placeType: string, at: Node, definition: string): Node {
    const volume = this.textures.find(({ type }) => type.name === 'texture_3d');
    const body = this.code
      .replace(/@group\(\d+\)[^;]+;/g, '')
      .replace(/\bparams\b/g, 'packed.value[0]')
      .replace(/\blinearSampler\b/g, `${volume?.name}_sampler`);
    const params = buffer(this.packed, this.params.type.name as 'vec4', 1).setName('packed');
    // A texture is declared only if a node uses it, so each is passed as an argument.
    const inputs = this.textures.map(({ name, type }) => `${name}In: ${VARIABLES[type.name].type}`);
    const entry = wgslFn(`fn enter(at: ${placeType}, ${inputs.join(', ')}) ${definition}`, [
      params as never,
      wgsl(body),
    ]);
    const nodes = [...this.slots].map(([name, { node }]) => [`${name}In`, node]);
    return entry({ at, ...Object.fromEntries(nodes) });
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
