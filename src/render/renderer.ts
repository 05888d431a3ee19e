import { positionGeometry, texture3D, uniform, wgsl, wgslFn } from 'three/tsl';
import {
  CanvasTarget,
  LinearSRGBColorSpace,
  Matrix4,
  NodeMaterial,
  QuadMesh,
  Vector2,
  WebGPURenderer,
} from 'three/webgpu';
import { compose } from '../core/affine';
import { worldToIndex } from '../core/grid';
import type { Device } from '../gpu/device';
import type { DeviceTexture } from '../gpu/resources';
import { linkShader } from '../gpu/shaders';
import type { GpuVolume } from '../gpu/volume';
import type { Scene, ViewId } from './scene';
import { shareTexture } from './shared-texture';
import { viewToWorld } from './view-plane';

/** The most pixels that a software adapter draws in a view; the browser stretches them. */
const SOFTWARE_PIXELS = { slice: 320 ** 2, volume: 200 ** 2 };

interface View {
  target: CanvasTarget;
  aspect: number;
}

/** Draws a scene into canvases with three.js, on the device that computes it. */
export class Renderer {
  private readonly views = new Map<ViewId, View>();
  private readonly viewToIndex = uniform(new Matrix4());
  private readonly window = uniform(new Vector2());
  private shown?: { texture: DeviceTexture; slice: QuadMesh; volume: QuadMesh };

  private constructor(
    private readonly device: Device,
    private readonly three: WebGPURenderer,
    private readonly shaderCode: string,
  ) {}

  static async create(device: Device): Promise<Renderer> {
    const canvas = new OffscreenCanvas(1, 1);
    const three = new WebGPURenderer({ canvas, device: device.handle, depth: false });
    // Windowed greys are already what the screen should show.
    three.outputColorSpace = LinearSRGBColorSpace;
    await three.init();
    return new Renderer(device, three, await linkShader('render/views'));
  }

  attach(id: ViewId, canvas: OffscreenCanvas): void {
    this.views.set(id, { target: new CanvasTarget(canvas), aspect: 1 });
  }

  resize(id: ViewId, width: number, height: number): void {
    const view = this.views.get(id);
    if (!view || width * height === 0) return;
    const most = SOFTWARE_PIXELS[id === 'volume' ? 'volume' : 'slice'];
    const shrink = this.device.info.software ? Math.min(1, Math.sqrt(most / (width * height))) : 1;
    view.aspect = width / height;
    this.three.setCanvasTarget(view.target);
    this.three.setSize(Math.ceil(width * shrink), Math.ceil(height * shrink), false);
  }

  draw(scene: Scene, image: GpuVolume | undefined): void {
    this.device.stream.flush();
    for (const [id, { target, aspect }] of this.views) {
      this.three.setCanvasTarget(target);
      if (!image || !scene.layer) {
        this.three.clear();
        continue;
      }
      const toIndex = compose(worldToIndex(image.grid), viewToWorld(id, scene, image.grid, aspect));
      this.viewToIndex.value.fromArray([...toIndex, 0, 0, 0, 1]).transpose();
      this.window.value.fromArray(scene.layer.window);
      this.quadsFor(image.texture)[id === 'volume' ? 'volume' : 'slice'].render(this.three);
    }
  }

  private quadsFor(texture: DeviceTexture): { slice: QuadMesh; volume: QuadMesh } {
    if (this.shown?.texture === texture) return this.shown;
    for (const quad of [this.shown?.slice, this.shown?.volume])
      (quad?.material as NodeMaterial)?.dispose();
    const image = texture3D(shareTexture(texture));
    const quad = (draw: string): QuadMesh => {
      const pixel = wgslFn(
        `fn pixel(image: texture_3d<f32>, at: vec2f, viewToIndex: mat4x4f, window: vec2f) -> vec4f {
          return vec4f(${draw}(image, at, viewToIndex, window), 1);
        }`,
        [wgsl(this.shaderCode)],
      );
      const { viewToIndex, window } = this;
      const material = new NodeMaterial();
      material.fragmentNode = pixel({ image, at: positionGeometry.xy, viewToIndex, window });
      return new QuadMesh(material);
    };
    this.shown = { texture, slice: quad('drawSlice'), volume: quad('drawVolume') };
    return this.shown;
  }
}
