import { findEdge } from './edge';
import { pixelsOf, type Curve, type Patch } from './patch';

export interface Mtf extends Curve {
  /** Where the MTF first falls to 50% and to 10%, in cycles per mm; absent if it does not. */
  mtf50?: number;
  mtf10?: number;
}

const BINS_PER_PIXEL = 4;
const POINTS = 128;

interface ProfilePoint {
  distanceMm: number;
  value: number;
}

/** The edge spread function: the pixels, pooled by their distance from the edge. */
function edgeProfile(patch: Patch, binMm: number): ProfilePoint[] {
  const distanceOf = findEdge(patch);
  const bins = new Map<number, ProfilePoint & { count: number }>();
  for (const { xMm, yMm, value } of pixelsOf(patch)) {
    const distanceMm = distanceOf(xMm, yMm);
    const key = Math.round(distanceMm / binMm);
    const bin = bins.get(key) ?? { distanceMm: 0, value: 0, count: 0 };
    bins.set(key, {
      distanceMm: bin.distanceMm + distanceMm,
      value: bin.value + value,
      count: bin.count + 1,
    });
  }
  return [...bins.values()]
    .map(({ distanceMm, value, count }) => ({
      distanceMm: distanceMm / count,
      value: value / count,
    }))
    .sort((a, b) => a.distanceMm - b.distanceMm);
}

const sinc = (x: number): number => (x === 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x));

function firstFall({ frequencies, values }: Curve, level: number): number | undefined {
  const after = values.findIndex((value) => value < level);
  if (after < 1) return undefined;
  const along = (values[after - 1] - level) / (values[after - 1] - values[after]);
  return frequencies[after - 1] + along * (frequencies[after] - frequencies[after - 1]);
}

/** The modulation transfer function across the edge in a patch, up to 1.5 times the Nyquist frequency. */
export function edgeMtf(patch: Patch): Mtf {
  const pixelMm = Math.min(...patch.spacingMm);
  const profile = edgeProfile(patch, pixelMm / BINS_PER_PIXEL);
  const reachMm = Math.min(-profile[0].distanceMm, profile[profile.length - 1].distanceMm);
  // The line spread function, faded over the outer half of its reach, where there is only noise.
  const rises = profile.slice(1).map(({ distanceMm, value }, index) => {
    const before = profile[index];
    const atMm = (distanceMm + before.distanceMm) / 2;
    const outwards = Math.min(1, Math.max(0, (2 * Math.abs(atMm)) / reachMm - 1));
    const fade = 0.5 + 0.5 * Math.cos(Math.PI * outwards);
    return { atMm, overMm: distanceMm - before.distanceMm, rise: fade * (value - before.value) };
  });

  function amplitude(frequency: number): number {
    let [real, imaginary] = [0, 0];
    for (const { atMm, overMm, rise } of rises) {
      // A difference over a finite step blurs by itself, which is divided out.
      const sharpened = rise / Math.max(0.6, sinc(frequency * overMm));
      real += sharpened * Math.cos(2 * Math.PI * frequency * atMm);
      imaginary += sharpened * Math.sin(2 * Math.PI * frequency * atMm);
    }
    return Math.hypot(real, imaginary);
  }

  const frequencies = Array.from({ length: POINTS + 1 }, (_, i) => (0.75 * i) / POINTS / pixelMm);
  const step = amplitude(0);
  const curve = {
    frequencies,
    values: frequencies.map((frequency) => amplitude(frequency) / step),
  };
  return { ...curve, mtf50: firstFall(curve, 0.5), mtf10: firstFall(curve, 0.1) };
}
