import { useEffect, useRef, type ReactNode } from 'react';
import uPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';
import { formatNumber } from '../../core/format';

interface PlotProps {
  title: string;
  /** Ascending. By default the points are numbered from 1. */
  x?: readonly number[];
  y: readonly number[];
  xLabel?: string;
  height?: number;
  /** Another curve to compare with. */
  second?: { title: string; x: readonly number[]; y: readonly number[] };
}

const SECOND_COLOUR = '#f0c060';

const AXIS: uPlot.Axis = {
  stroke: '#9ba7b5',
  font: '10px system-ui',
  labelFont: '10px system-ui',
  labelSize: 14,
  grid: { stroke: '#252c35', width: 1 },
  ticks: { show: false },
  values: (_, splits) => splits.map((value) => formatNumber(value, 6)),
};

/** Distances between the ticks of an axis that counts. */
const WHOLE_STEPS = [1, 10, 100, 1000, 10000].flatMap((power) => [power, 2 * power, 5 * power]);

/** Wide enough for the longest number. It is asked once before there are any. */
const axisWidth = (_: uPlot, labels: string[] | null): number =>
  14 + 6.5 * Math.max(4, ...(labels ?? []).map(({ length }) => length));

/** One curve, as wide as its container. */
export function Plot({ title, x, y, xLabel, height = 110, second }: PlotProps): ReactNode {
  const holder = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(undefined);
  const numbered = x === undefined;

  useEffect(() => {
    const element = holder.current as HTMLDivElement;
    const options: uPlot.Options = {
      width: element.clientWidth,
      height,
      legend: { show: false },
      cursor: { show: false },
      scales: { x: { time: false } },
      axes: [
        { ...AXIS, size: 20, label: xLabel, ...(numbered && { incrs: WHOLE_STEPS }) },
        { ...AXIS, size: axisWidth, space: 22 },
      ],
      series: [
        {},
        { stroke: '#6cb8ff', width: 1.5, spanGaps: true },
        { stroke: SECOND_COLOUR, width: 1.5, spanGaps: true },
      ],
    };
    const chart = (plot.current = new uPlot(options, [[], [], []], element));
    const observer = new ResizeObserver(() =>
      chart.setSize({ width: element.clientWidth, height }),
    );
    observer.observe(element);
    return () => {
      observer.disconnect();
      chart.destroy();
    };
  }, [height, xLabel, numbered]);

  useEffect(() => {
    const curves = [{ x: x ?? y.map((_, index) => index + 1), y }, second ?? { x: [], y: [] }];
    plot.current?.setData(uPlot.join(curves.map((curve) => [[...curve.x], [...curve.y]])));
  }, [x, y, second, height, xLabel]);

  return (
    <figure style={{ margin: '8px 0' }}>
      <figcaption className="help">
        {title}
        {second && <span style={{ color: SECOND_COLOUR }}> · {second.title}</span>}
      </figcaption>
      <div ref={holder} role="img" aria-label={`Plot of ${title}`} />
    </figure>
  );
}
