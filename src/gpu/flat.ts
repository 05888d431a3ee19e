/** Workgroups of 64 reach about four million threads along one axis of a dispatch. */
const MAX_ROW = 2 ** 21;

/** `count` threads in rows, and `depth` such sets. `flatIndex` in flat.wesl numbers those of a set. */
export function flatThreads(count: number, depth = 1): number[] {
  const rows = Math.ceil(count / MAX_ROW);
  return [Math.ceil(count / rows), rows, depth];
}
