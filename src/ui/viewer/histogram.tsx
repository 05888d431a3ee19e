import { useRef, type KeyboardEvent, type PointerEvent, type ReactNode } from 'react';
import { formatNumber } from '../../core/format';
import { clamp } from '../../core/vec';
import type { ValueWindow } from '../../render/scene';
import type { Statistics } from '../../render/statistics';

/** Where `value` lies across the histogram, from 0 to 1. */
export const placeOf = ([low, high]: ValueWindow, value: number): number =>
  (value - low) / (high - low);

interface HistogramProps {
  statistics: Statistics;
  /** The values at its left and right edges. */
  span: ValueWindow;
  /** SVG elements in a unit square, with y upwards. */
  drawing: ReactNode;
  /** The handles. */
  children: ReactNode;
  onDoubleClick?(value: number, height: number): void;
}

function pointIn(
  box: Element,
  { clientX, clientY }: { clientX: number; clientY: number },
): number[] {
  const { left, bottom, width, height } = box.getBoundingClientRect();
  return [clamp((clientX - left) / width, 0, 1), clamp((bottom - clientY) / height, 0, 1)];
}

const valueAt = ([low, high]: ValueWindow, place: number): number => low + place * (high - low);

/** The counts of an image's values on a logarithmic scale, with something to edit over them. */
export function Histogram(props: HistogramProps): ReactNode {
  const { statistics, span, drawing, children, onDoubleClick } = props;
  const { histogram } = statistics;
  const tallest = Math.log1p(Math.max(1, ...histogram));
  const edge = (bin: number): number =>
    placeOf(span, valueAt(statistics.span, bin / histogram.length));
  const bars = histogram.map((count, bin) => `V${Math.log1p(count) / tallest}H${edge(bin + 1)}`);
  return (
    <div className="histogram">
      <div
        className="histogram-area"
        onDoubleClick={(event) => {
          const [place, height] = pointIn(event.currentTarget, event);
          onDoubleClick?.(valueAt(span, place), height);
        }}
      >
        <svg viewBox="0 0 1 1" preserveAspectRatio="none" role="img" aria-label="Histogram">
          <g transform="matrix(1 0 0 -1 0 1)">
            <path className="bars" d={`M${edge(0)} 0${bars.join('')}V0Z`} />
            {drawing}
          </g>
        </svg>
        {children}
      </div>
      <div className="help ends">
        <span>{formatNumber(span[0], 3)}</span>
        <span>{formatNumber(span[1], 3)}</span>
      </div>
    </div>
  );
}

interface HandleProps {
  label: string;
  span: ValueWindow;
  value: number;
  /** From 0 to 1. */
  height: number;
  colour: string;
  selected?: boolean;
  onMove(value: number, height: number): void;
  onFocus?(): void;
}

const ARROWS: Record<string, [right: number, up: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

/** A point on a histogram that is dragged, or moved with the arrow keys. */
export function Handle(props: HandleProps): ReactNode {
  const { label, span, value, height, colour, selected, onMove, onFocus } = props;
  // The histogram may widen as the handle moves, which must not feed back into the drag.
  const dragSpan = useRef(span);

  function drag(event: PointerEvent<HTMLElement>): void {
    if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
    const [place, up] = pointIn(event.currentTarget.parentElement as Element, event);
    onMove(valueAt(dragSpan.current, place), up);
  }

  function nudge(event: KeyboardEvent): void {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    const [right, up] = ARROWS[event.key];
    onMove(value + (right * (span[1] - span[0])) / 200, clamp(height + up / 20, 0, 1));
  }

  return (
    <div
      className="histogram-handle"
      role="slider"
      tabIndex={0}
      aria-label={label}
      aria-valuenow={value}
      aria-valuemin={Math.min(span[0], value)}
      aria-valuemax={Math.max(span[1], value)}
      data-selected={selected || undefined}
      style={{
        left: `${100 * clamp(placeOf(span, value), 0, 1)}%`,
        bottom: `${100 * height}%`,
        background: colour,
      }}
      onPointerDown={({ currentTarget, pointerId }) => {
        dragSpan.current = span;
        currentTarget.setPointerCapture(pointerId);
      }}
      onPointerMove={drag}
      onKeyDown={nudge}
      onFocus={onFocus}
    />
  );
}
