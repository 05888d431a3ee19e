import { bytesOf } from '../core/samples';
import { COMPONENTS, type DeviceBuffer, type DeviceTexture } from './resources';
import type { Stream } from './stream';
import { UploadRing } from './upload-ring';

/** A few small staging buffers in turn are over three times as fast as one large one. */
const CHUNK_BYTES = 4 << 20;
const CHUNKS_IN_FLIGHT = 4;
/** A smaller upload gains nothing from a mapped buffer. */
const LEAST_MAPPED_BYTES = 256 << 10;
export const ROW_ALIGNMENT = 256;

export const roundUp = (value: number, step: number): number => Math.ceil(value / step) * step;

/** Copies between host and device, in order with the stream's other work. */
export class Transfers {
  /** Idle staging buffers, by size. */
  private readonly staging = new Map<number, GPUBuffer[]>();
  private readonly uploads: UploadRing;

  constructor(
    private readonly device: GPUDevice,
    private readonly stream: Stream,
  ) {
    this.uploads = new UploadRing(device, stream);
  }

  /** Fills all of `target`. For a run of large buffers of one size, it is faster than `writeBuffer`. */
  async fill(target: DeviceBuffer, data: ArrayBufferView): Promise<void> {
    if (target.bytes < LEAST_MAPPED_BYTES) return this.writeBuffer(target, data, 0);
    await this.uploads.fill(target, bytesOf(data));
  }

  writeBuffer(target: DeviceBuffer, data: ArrayBufferView, offset: number): void {
    this.stream.flush();
    const bytes = bytesOf(data);
    // A write is whole 32-bit words, so an odd end goes separately.
    const whole = bytes.length - (bytes.length % 4);
    this.device.queue.writeBuffer(target.handle, offset, bytes, 0, whole);
    if (whole < bytes.length) {
      const end = new Uint8Array(4);
      end.set(bytes.subarray(whole));
      this.device.queue.writeBuffer(target.handle, offset + whole, end);
    }
  }

  /** Writes whole slices, starting at `firstSlice`. */
  writeTexture(target: DeviceTexture, data: ArrayBufferView, firstSlice: number): void {
    this.stream.flush();
    const [width, height] = target.size;
    const bytesPerRow = width * 4 * COMPONENTS[target.format];
    const sliceBytes = bytesPerRow * height;
    const chunkBytes = sliceBytes * Math.ceil(CHUNK_BYTES / sliceBytes);
    for (let start = 0; start < data.byteLength; start += chunkBytes) {
      const chunk = bytesOf(data).subarray(start, start + chunkBytes);
      this.device.queue.writeTexture(
        { texture: target.handle, origin: [0, 0, firstSlice + start / sliceBytes] },
        chunk,
        { bytesPerRow, rowsPerImage: height },
        [width, height, chunk.length / sliceBytes],
      );
    }
  }

  /** The copy is queued at once, so later work may overwrite `source` without waiting. */
  async readBuffer(source: DeviceBuffer, offset: number, length: number): Promise<ArrayBuffer> {
    const result = new Uint8Array(length);
    await this.stage(
      length,
      (encoder, staging) => encoder.copyBufferToBuffer(source.handle, offset, staging, 0, length),
      (bytes) => result.set(bytes),
    );
    return result.buffer;
  }

  /** Reads the block of `size` texels at `first`, tightly packed. */
  async readTexture(
    source: DeviceTexture,
    first: readonly number[],
    [width, height, depth]: readonly number[],
  ): Promise<ArrayBuffer> {
    const rowBytes = width * 4 * COMPONENTS[source.format];
    const bytesPerRow = roundUp(rowBytes, ROW_ALIGNMENT);
    const chunkSlices = Math.max(1, Math.floor(CHUNK_BYTES / (bytesPerRow * height)));
    const result = new Uint8Array(rowBytes * height * depth);

    const readChunk = (slice: number, slices: number): Promise<void> =>
      this.stage(
        bytesPerRow * height * slices,
        (encoder, buffer) =>
          encoder.copyTextureToBuffer(
            { texture: source.handle, origin: [first[0], first[1], first[2] + slice] },
            { buffer, bytesPerRow, rowsPerImage: height },
            [width, height, slices],
          ),
        (bytes) => {
          const start = slice * height * rowBytes;
          if (bytesPerRow === rowBytes) return result.set(bytes, start);
          for (let row = 0; row < height * slices; row++) {
            const from = row * bytesPerRow;
            result.set(bytes.subarray(from, from + rowBytes), start + row * rowBytes);
          }
        },
      );

    let next = 0;
    async function readChunks(): Promise<void> {
      while (next < depth) {
        if (source.freed) throw new Error('The image was replaced while it was being read.');
        const slice = next;
        next += chunkSlices;
        await readChunk(slice, Math.min(chunkSlices, depth - slice));
      }
    }
    await Promise.all(Array.from({ length: CHUNKS_IN_FLIGHT }, readChunks));
    return result.buffer;
  }

  private async stage(
    length: number,
    copy: (encoder: GPUCommandEncoder, staging: GPUBuffer) => void,
    consume: (bytes: Uint8Array) => void,
  ): Promise<void> {
    const size = length > CHUNK_BYTES ? length : 2 ** Math.ceil(Math.log2(Math.max(256, length)));
    const idle = this.staging.get(size) ?? [];
    const buffer =
      idle.pop() ??
      this.device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
    copy(this.stream.encoder(), buffer);
    this.stream.flush();
    await buffer.mapAsync(GPUMapMode.READ, 0, length);
    consume(new Uint8Array(buffer.getMappedRange(0, length)));
    buffer.unmap();
    if (size > CHUNK_BYTES || idle.length >= CHUNKS_IN_FLIGHT) return buffer.destroy();
    idle.push(buffer);
    this.staging.set(size, idle);
  }
}
