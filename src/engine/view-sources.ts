import type { Gpu } from '../gpu/gpu';
import { createGpuVolume, headerOf, writeFrame, type GpuVolume } from '../gpu/volume';
import type { Source, Sources } from '../render/picture';
import { scanImage } from '../render/scan-images';
import type { Datasets } from './datasets';

/** A texture of the viewer's own, which holds one frame of a dataset at a time. */
interface Held {
  image: GpuVolume;
  dataset: string;
  revision: number;
  frame: number;
}

const keyOf = ({ dataset, part }: Source): string => `${dataset} ${part}`;

const isOwnTexture = ({ part, frame }: Source): boolean => !part && !frame;

/** Gives the renderer a dataset's own texture, or a copy of a later frame or of a part of a scan. */
export class ViewSources implements Sources {
  private readonly held = new Map<string, Held>();

  constructor(
    private readonly gpu: Gpu,
    private readonly datasets: Datasets,
  ) {}

  async load(source: Source): Promise<void> {
    const { dataset, part, frame = 0 } = source;
    if (isOwnTexture(source) || !this.datasets.has(dataset)) return;
    const revision = this.datasets.revision(dataset);
    const data = await this.datasets.data(dataset);
    this.prune();
    const before = this.held.get(keyOf(source));
    if (before?.frame === frame) return;
    const volume = data.kind === 'scan' && part ? scanImage(data, part, frame) : data;
    if (volume.kind !== 'image') return;
    const image = before?.image ?? createGpuVolume(this.gpu, volume.grid, headerOf(volume));
    writeFrame(this.gpu, image.texture, volume, Math.min(frame, volume.frames - 1));
    this.held.set(keyOf(source), { image, dataset, revision, frame });
  }

  image(source: Source): GpuVolume | undefined {
    if (!this.datasets.has(source.dataset)) return undefined;
    if (!isOwnTexture(source)) return this.held.get(keyOf(source))?.image;
    const value = this.datasets.value(source.dataset);
    return value.kind === 'image' ? value : undefined;
  }

  stamp(source: Source): string | undefined {
    if (!this.datasets.has(source.dataset)) return undefined;
    return `${keyOf(source)} ${source.frame ?? 0} ${this.datasets.revision(source.dataset)}`;
  }

  /** Frees the copies of datasets that have changed or been closed. */
  prune(): void {
    for (const [key, { image, dataset, revision }] of this.held) {
      if (this.datasets.has(dataset) && this.datasets.revision(dataset) === revision) continue;
      this.gpu.free(image.texture);
      this.held.delete(key);
    }
  }
}
