import { CanvasTarget, LinearSRGBColorSpace, RenderTarget, WebGPURenderer } from 'three/webgpu';
import type { Gpu } from '../gpu/gpu';
import { Pass } from './pass';
import {
  sourcesOf,
  type Picture,
  type Size,
  type SlicePicture,
  type Sources,
  type VolumePicture,
} from './picture';
import { slicePainter, type Painting } from './slice-painter';
import { filmOf, type Film } from './textures';
import { volumePainter, type Exposure, type Quality } from './volume-painter';

/** Red, green, blue and opacity, a byte each, from the top left. */
export type Pixels = Uint8ClampedArray<ArrayBuffer>;

type Target = CanvasTarget | RenderTarget;

/** A multiple of the side of a workgroup. */
const STRIP_ROWS = 16;
/** A rough figure, for sizing the first strip. */
const SAMPLES_IN_RAY = 100;

const QUALITY = {
  hardware: { draft: { rate: 1, maxSamples: 700 }, fine: { rate: 1.5, maxSamples: 3000 } },
  software: { draft: { rate: 0.6, maxSamples: 130 }, fine: { rate: 1.1, maxSamples: 450 } },
} satisfies Record<string, Record<string, Quality>>;

export const createTarget = (size: Size): RenderTarget =>
  new RenderTarget(...size, { depthBuffer: false });

/** Draws pictures with three.js, on the device that computes what they show. */
export class Renderer {
  private readonly slicePainter;
  private readonly volumePainter;

  private constructor(
    readonly gpu: Gpu,
    readonly sources: Sources,
    private readonly three: WebGPURenderer,
    private readonly filmPass: Pass,
  ) {
    this.slicePainter = slicePainter(gpu.device, sources);
    this.volumePainter = volumePainter(gpu, sources);
  }

  /** three.js wants a `canvas` of its own, which is never drawn in. */
  static async create(gpu: Gpu, canvas: OffscreenCanvas, sources: Sources): Promise<Renderer> {
    const device = gpu.device.handle;
    const three = new WebGPURenderer({ canvas, device, depth: false, alpha: false });
    // Windowed greys are already what the screen should show.
    three.outputColorSpace = LinearSRGBColorSpace;
    await three.init();
    return new Renderer(gpu, sources, three, await Pass.link(gpu.device, 'render/film', {}));
  }

  async slices(picture: SlicePicture): Promise<Painting> {
    await this.load(picture);
    return this.slicePainter(picture);
  }

  async rays(picture: VolumePicture, quality: 'draft' | 'fine'): Promise<Exposure> {
    await this.load(picture);
    const adapter = this.gpu.device.info.software ? 'software' : 'hardware';
    return this.volumePainter(picture, QUALITY[adapter][quality]);
  }

  paint(painting: Painting, size: Size, target: Target): void {
    const { three } = this;
    this.gpu.device.stream.flush();
    three.setRenderTarget(target instanceof CanvasTarget ? null : target);
    if (target instanceof CanvasTarget) {
      three.setCanvasTarget(target);
      const { width, height } = target.domElement;
      if (width !== size[0] || height !== size[1]) three.setSize(...size, false);
    }
    three.autoClear = true;
    painting(three, size);
  }

  expose(exposure: Exposure, film: Film): void {
    exposure(this.three, film, 0, film.size[1]);
  }

  /** Keeps each submission short. Returns whether the film was still `wanted` at the end. */
  async exposeInStrips(exposure: Exposure, film: Film, wanted = () => true): Promise<boolean> {
    const [width, height] = film.size;
    const items = Math.ceil(height / STRIP_ROWS);
    const work = { kind: 'rays', items, cost: SAMPLES_IN_RAY * STRIP_ROWS * width };
    for (const { first, count } of this.gpu.batches(work)) {
      if (!wanted()) return false;
      exposure(this.three, film, first * STRIP_ROWS, count * STRIP_ROWS);
      await this.idle();
    }
    return wanted();
  }

  present(film: Film, target: Target): void {
    const { size } = film;
    this.paint((three) => this.filmPass.draw(three, { params: { size }, film }), size, target);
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
    const [target, film] = [createTarget(size), filmOf(size)];
    try {
      if (picture.kind === 'slice') {
        this.paint(await this.slices(picture), size, target);
      } else {
        await this.exposeInStrips(await this.rays(picture, 'fine'), film);
        this.present(film, target);
      }
      return await this.read(target);
    } finally {
      target.dispose();
      film.texture.dispose();
    }
  }

  private async load(picture: Picture): Promise<void> {
    for (const source of sourcesOf(picture)) await this.sources.load(source);
  }
}
