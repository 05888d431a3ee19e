import { useEffect, useRef, type ReactNode } from 'react';
import { quantile, SAMPLE_ARRAYS } from '../../core/samples';
import { samplesFrom } from '../../io/binary';
import type { RawLayout } from '../../io/question';

const MOST_PIXELS = 2 ** 24;
const RANGE_SAMPLES = 4096;

/** The middle slice, from the darkest to the brightest hundredth of it. */
async function middleSlice(blob: Blob, layout: RawLayout): Promise<ImageData | undefined> {
  const { size, type, bigEndian, headerBytes } = layout;
  const [columns, rows, depth] = size;
  const length = columns * rows * SAMPLE_ARRAYS[type].BYTES_PER_ELEMENT;
  const slices = Math.min(depth, Math.floor((blob.size - headerBytes) / length));
  if (slices < 1 || columns * rows > MOST_PIXELS) return undefined;
  const start = headerBytes + (slices >> 1) * length;
  const values = samplesFrom(
    await blob.slice(start, start + length).arrayBuffer(),
    type,
    bigEndian,
  );
  const sorted = new Float64Array(RANGE_SAMPLES)
    .map((_, i) => values[Math.floor((i * values.length) / RANGE_SAMPLES)] || 0)
    .sort();
  const [low, high] = [quantile(sorted, 0.01), quantile(sorted, 0.99)];
  const image = new ImageData(columns, rows);
  for (let i = 0; i < image.data.length; i++) {
    image.data[i] = i % 4 === 3 ? 255 : (255 * (values[i >> 2] - low)) / (high - low);
  }
  return image;
}

export function RawPreview({ blob, layout }: { blob: Blob; layout: RawLayout }): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);

  useEffect(() => {
    let isCurrent = true;
    void middleSlice(blob, layout).then((image = new ImageData(1, 1)) => {
      if (!isCurrent || !canvas.current) return;
      Object.assign(canvas.current, { width: image.width, height: image.height });
      canvas.current.getContext('2d')?.putImageData(image, 0, 0);
    });
    return () => void (isCurrent = false);
  }, [blob, layout]);

  return <canvas ref={canvas} className="raw-preview" role="img" aria-label="The middle slice" />;
}
