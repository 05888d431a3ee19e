import { texture } from 'three/tsl';
import {
  LinearSRGBColorSpace,
  NodeMaterial,
  QuadMesh,
  RenderTarget,
  WebGPURenderer,
  type CanvasTarget,
} from 'three/webgpu';
import type { Gpu } from '../gpu/gpu';
import { sourcesOf, type Picture, type Size, type Sources } from './picture';
import { slicePainter, type Painting } from './slice-painter';
import { volumePainter, type Quality } from './volume-painter';

/** Red, green, blue and opacity, a byte each, from the top left. */
export type Pixels = Uint8ClampedArray<ArrayBuffer>;

const MAX_STRIPS = 32;
/** A rough figure, for sizing the first strip. */
const SAMPLES_IN_RAY = 100;

const QUALITY = {
  hardware: { draft: { rate: 1, maxSamples: 700 }, fine: { rate: 2, maxSamples: 3000 } },
  software: { draft: { rate: 0.6, maxSamples: 130 }, fine: { rate: 1.3, maxSamples: 520 } },
} satisfies Record<string, Record<string, Quality>>;

export const createTarget = (): RenderTarget => new RenderTarget(1, 1, { depthBuffer: false });

const copyOf = (target: RenderTarget): QuadMesh =>
  new QuadMesh(
    Object.assign(new NodeMaterial(), { fragmentNode: texture(target.texture), depthTest: false }),
  );

/** Draws pictures with three.js, on the device that computes what they show. */
export class Renderer {
  private readonly slices;
  private readonly volumes;
  private readonly copies = new WeakMap<RenderTarget, QuadMesh>();

  private constructor(
    readonly gpu: Gpu,
    private readonly three: WebGPURenderer,
    readonly sources: Sources,
  ) {
    this.slices = slicePainter(gpu.device);
    this.volumes = volumePainter(gpu);
  }

  /** three.js wants a `canvas` of its own, which is never drawn in. */
  static async create(gpu: Gpu, canvas: OffscreenCanvas, sources: Sources): Promise<Renderer> {
    const device = gpu.device.handle;
    const three = new WebGPURenderer({ canvas, device, depth: false, alpha: false });
    // Windowed greys are already what the screen should show.
    three.outputColorSpace = LinearSRGBColorSpace;
    await three.init();
    return new Renderer(gpu, three, sources);
  }

  async prepare(picture: Picture, quality: 'draft' | 'fine'): Promise<Painting> {
    for (const source of sourcesOf(picture)) await this.sources.load(source);
    if (picture.kind === 'slice') return this.slices(picture);
    const adapter = this.gpu.device.info.software ? 'software' : 'hardware';
    return this.volumes(picture, QUALITY[adapter][quality]);
  }

  paintCanvas(painting: Painting, canvas: CanvasTarget, size: Size): void {
    const { three } = this;
    this.gpu.device.stream.flush();
    three.setRenderTarget(null);
    three.setCanvasTarget(canvas);
    const { width, height } = canvas.domElement;
    if (width !== size[0] || height !== size[1]) three.setSize(...size, false);
    painting(three, this.sources, size);
  }

  /** Paints `rows` rows of `target`, from row `first`. */
  paintTarget(painting: Painting, target: RenderTarget, first = 0, rows = target.height): void {
    const { three } = this;
    this.gpu.device.stream.flush();
    target.scissor.set(0, first, target.width, rows);
    target.scissorTest = rows < target.height;
    three.setRenderTarget(target);
    three.autoClear = first === 0;
    painting(three, this.sources, [target.width, target.height]);
  }

  /** Paints `target` in strips, so that no submission is long. Returns whether it got to the end. */
  async paintInStrips(
    painting: Painting,
    target: RenderTarget,
    wanted: () => boolean = () => true,
  ): Promise<boolean> {
    const rows = Math.ceil(target.height / MAX_STRIPS);
    const items = Math.ceil(target.height / rows);
    const work = { kind: 'rays', items, cost: SAMPLES_IN_RAY * rows * target.width };
    for (const { first, count } of this.gpu.batches(work)) {
      if (!wanted()) return false;
      this.paintTarget(painting, target, first * rows, count * rows);
      await this.idle();
    }
    return wanted();
  }

  present(target: RenderTarget, canvas: CanvasTarget): void {
    const copy = this.copies.get(target) ?? copyOf(target);
    this.copies.set(target, copy);
    this.paintCanvas((three) => copy.render(three), canvas, [target.width, target.height]);
  }

  /** Waits for the GPU. A failure is left for the job that caused it to report. */
  async idle(): Promise<void> {
    this.gpu.device.stream.flush();
    await this.gpu.device.handle.queue.onSubmittedWorkDone();
  }

  async read(target: RenderTarget): Promise<Pixels> {
    const { width, height } = target;
    const bytes = await this.three.readRenderTargetPixelsAsync(target, 0, 0, width, height);
    return new Uint8ClampedArray(bytes);
  }

  /** The picture at full quality. */
  async capture(picture: Picture, size: Size): Promise<Pixels> {
    const target = createTarget();
    try {
      target.setSize(...size);
      const painting = await this.prepare(picture, 'fine');
      if (picture.kind === 'slice') this.paintTarget(painting, target);
      else await this.paintInStrips(painting, target);
      return await this.read(target);
    } finally {
      target.dispose();
    }
  }
}
