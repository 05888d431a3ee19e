/** A number for people: `digits` significant digits, with no trailing zeros. */
export function formatNumber(value: number, digits = 4): string {
  const whole = Math.abs(value) >= 10 ** digits && Math.abs(value) < 1e9;
  return String(whole ? Math.round(value) : Number(value.toPrecision(digits)));
}

export function formatSize(size: readonly number[]): string {
  return size.join(' × ');
}

export function formatBytes(bytes: number): string {
  const units = ['bytes', 'KiB', 'MiB', 'GiB', 'TiB'];
  const power = Math.min(units.length - 1, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${formatNumber(bytes / 1024 ** power, 3)} ${units[power]}`;
}
