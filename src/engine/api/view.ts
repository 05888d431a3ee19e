import { applyToPoint } from '../../core/affine';
import { worldToIndex } from '../../core/grid';
import { quantile } from '../../core/samples';
import { vec3, type Vec3 } from '../../core/vec';
import { createProbe } from '../../gpu/probe';
import type { GpuVolume } from '../../gpu/volume';
import { Renderer } from '../../render/renderer';
import type { Scene, ValueWindow, ViewId } from '../../render/scene';
import type { Engine } from '../engine';

export interface ViewApi {
  attach(view: ViewId, canvas: OffscreenCanvas): void;
  resize(view: ViewId, width: number, height: number): void;
  setScene(scene: Scene): void;
  /** A window that leaves out only the extreme values; none for a blank image. */
  autoWindow(dataset: string): Promise<ValueWindow | undefined>;
  valueAt(dataset: string, pointMm: Vec3): Promise<number | undefined>;
}

export async function viewApi(engine: Engine): Promise<ViewApi> {
  const { gpu, datasets } = engine;
  const renderer = await Renderer.create(gpu.device);
  const probe = await createProbe(gpu);
  let scene: Scene | undefined;
  let wanted = false;
  let drawing = false;
  let drawnRevision: number | undefined;

  function imageOf(id: string | undefined): GpuVolume | undefined {
    const value = id && datasets.has(id) ? datasets.value(id) : undefined;
    return value?.kind === 'image' ? value : undefined;
  }

  function revision(): number | undefined {
    const id = scene?.layer?.dataset;
    return id && datasets.has(id) ? datasets.revision(id) : undefined;
  }

  async function requestDraw(): Promise<void> {
    wanted = true;
    if (drawing) return;
    drawing = true;
    try {
      while (wanted && scene) {
        await new Promise(requestAnimationFrame);
        const start = performance.now();
        wanted = false;
        drawnRevision = revision();
        renderer.draw(scene, imageOf(scene.layer?.dataset));
        await gpu.device.handle.queue.onSubmittedWorkDone();
        // A running job gets at least as much of the GPU as the pictures of it.
        const rest = engine.job?.info.state === 'running' ? performance.now() - start : 0;
        await new Promise((resolve) => setTimeout(resolve, rest));
      }
    } finally {
      drawing = false;
    }
  }

  engine.subscribe(() => {
    if (revision() !== drawnRevision) void requestDraw();
  });

  return {
    attach: (view, canvas) => renderer.attach(view, canvas),
    resize(view, width, height) {
      renderer.resize(view, width, height);
      void requestDraw();
    },
    setScene(next) {
      scene = next;
      void requestDraw();
    },
    async autoWindow(dataset) {
      const image = imageOf(dataset);
      const sorted = image ? await probe(image.texture) : [];
      const [low, high] = [quantile(sorted, 0.02), quantile(sorted, 0.998)];
      return high > low ? [low, high] : undefined;
    },
    async valueAt(dataset, pointMm) {
      const image = imageOf(dataset);
      if (!image) return undefined;
      const position = applyToPoint(worldToIndex(image.grid), pointMm);
      const index = vec3((axis) => Math.round(position[axis]));
      if (index.some((i, axis) => i < 0 || i >= image.grid.size[axis])) return undefined;
      return new Float32Array(await gpu.readBlock(image.texture, index, [1, 1, 1]))[0];
    },
  };
}
