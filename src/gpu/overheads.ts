import { clamp } from '../core/vec';

/** The buffers that a device keeps for itself, in bytes. A small budget shrinks them. */
export interface Overheads {
  /** The uniforms of one submission. */
  uniforms: number;
  /** One staging buffer. A few small ones in turn are over three times as fast as a large one. */
  chunk: number;
  /** The upload ring: enough for the host to go on filling while the GPU backprojects a batch. */
  ring: number;
  /** What textures are cleared from. */
  zeros: number;
  /** The part of the budget that is set aside for all of them. */
  total: number;
}

export const CHUNKS_IN_FLIGHT = 4;

export function overheadsOf(budgetBytes: number): Overheads {
  const share = (divisor: number, least: number, most: number): number =>
    clamp(2 ** Math.floor(Math.log2(budgetBytes / divisor)), least, most);
  const uniforms = share(32, 16 << 10, 1 << 20);
  const chunk = share(64, 4 << 10, 4 << 20);
  const [ring, zeros] =
    budgetBytes < 4 << 20 ? [0, 0] : [share(16, 0, 96 << 20), share(64, 0, 16 << 20)];
  // Staging buffers of all smaller sizes, powers of two, add up to those of the full size.
  const total = uniforms + 2 * CHUNKS_IN_FLIGHT * chunk + ring + zeros;
  return { uniforms, chunk, ring, zeros, total };
}
