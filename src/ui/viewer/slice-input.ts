import type { KeyboardEvent } from 'react';
import { clamp, degrees, subtract, type Vec3 } from '../../core/vec';
import type { Layer } from '../../render/scene';
import { frameOf, type SliceFrame } from '../../render/slice-plane';
import type { Drag, Gestures, Touch } from './gestures';
import { removeMeasurement, useMeasurements } from './measurements';
import {
  moveCrosshair,
  pageSlices,
  panSlice,
  stepCrosshair,
  toggleMaximised,
  turnPlanes,
  zoomSlice,
} from './navigation';
import type { Keys } from './pane';
import { DEFAULT_TOOL, useHover, useTools, type Tool, type ToolEvent } from './tools';
import { useScene } from './view-state';
import { dragWindow } from './windowing';

const ZOOM_STEP = 1.25;
const PAN_STEP_PIXELS = 20;

/** The frame as it is now: a drag outlives the one that it began in. */
const current = ({ view, width, height }: SliceFrame): SliceFrame =>
  frameOf(useScene.getState(), view, [width, height]);

function activeTool(): Tool | undefined {
  const { tools, active } = useTools.getState();
  return tools[active];
}

function pan(frame: SliceFrame, dx: number, dy: number): void {
  panSlice(frame.view, subtract(frame.toWorld(dx, dy), frame.toWorld(0, 0)));
}

function turnDrag(frame: SliceFrame): Drag {
  const [x0, y0] = frame.toPixel(useScene.getState().crosshairMm);
  const bearing = (x: number, y: number): number => degrees(Math.atan2(y - y0, x - x0));
  return {
    move: ({ x, y, dx, dy }) => turnPlanes(frame.view, bearing(x, y) - bearing(x - dx, y - dy)),
  };
}

function toolDrag(frame: SliceFrame, tool: Tool, first: Touch): Drag {
  const eventOf = ({ x, y, shiftKey, altKey }: Touch): ToolEvent => {
    const now = current(frame);
    return { ...now, pointMm: now.toWorld(x, y), shiftKey, altKey };
  };
  tool.down?.(eventOf(first));
  return { move: (touch) => tool.move?.(eventOf(touch)), up: (touch) => tool.up?.(eventOf(touch)) };
}

/** What a press starts: a grip's own action, the button's, or the active tool's. */
function modeOf({ shiftKey, altKey }: Touch, button: number, target: Element): string {
  const { active } = useTools.getState();
  if (button !== 0) return button === 1 ? 'pan' : 'window';
  if (active !== DEFAULT_TOOL) return active;
  return target.getAttribute('data-grip') ?? (shiftKey ? 'pan' : altKey ? 'turn' : active);
}

/** `image` is the layer whose window a drag changes. */
export function sliceGestures(frame: SliceFrame, image: Layer | undefined): Gestures {
  const { view } = frame;
  const point = ({ x, y }: Touch): void => moveCrosshair(current(frame).toWorld(x, y));
  return {
    press(touch, button, target) {
      const mode = modeOf(touch, button, target);
      const drags: Record<string, Drag> = {
        pan: { move: ({ dx, dy }) => pan(current(frame), dx, dy) },
        zoom: { move: ({ dy }) => zoomSlice(view, 1.01 ** -dy, frame.toWorld(touch.x, touch.y)) },
        window: { move: ({ dx, dy }) => image && dragWindow(image.dataset, dx, dy) },
        turn: turnDrag(frame),
        swipe: {
          move: ({ x }) => useScene.setState({ swipe: clamp(x / frame.width, 0, 1) }),
        },
      };
      const tool = useTools.getState().tools[mode];
      if (mode in drags) return drags[mode];
      if (tool) return toolDrag(frame, tool, touch);
      point(touch);
      return { move: point };
    },
    hover: (touch) =>
      useHover.setState({ pointMm: touch && frame.toWorld(touch.x, touch.y), view }),
    scroll(notches) {
      pageSlices(view, notches);
      const { pointMm } = useHover.getState();
      if (!pointMm) return;
      const [x, y] = frame.toPixel(pointMm);
      useHover.setState({ pointMm: current(frame).toWorld(x, y) });
    },
    pinch(factor, { x, y, dx, dy }) {
      pan(current(frame), dx, dy);
      zoomSlice(view, factor, current(frame).toWorld(x, y));
    },
  };
}

/** The tool that Enter has pressed and not yet released. */
let held: Tool | undefined;
useTools.subscribe(({ active }) => {
  if (held?.id !== active) held = undefined;
});

export function sliceKeys(frame: SliceFrame): Keys {
  const { view, plane } = frame;
  const crosshair = (): Vec3 => useScene.getState().crosshairMm;
  const eventOf = ({ shiftKey, altKey }: Pick<Touch, 'shiftKey' | 'altKey'>): ToolEvent => ({
    ...current(frame),
    pointMm: crosshair(),
    shiftKey,
    altKey,
  });
  const arrow = (right: number, up: number) => (event: KeyboardEvent) => {
    useHover.setState({ pointMm: undefined });
    if (event.altKey) return pan(frame, PAN_STEP_PIXELS * right, -PAN_STEP_PIXELS * up);
    if (!event.shiftKey) return pageSlices(view, right + up);
    stepCrosshair(right ? plane.right : plane.up, right + up);
    held?.move?.(eventOf({ shiftKey: false, altKey: false }));
  };
  function enter(event: KeyboardEvent): void {
    const tool = activeTool();
    if (!held) tool?.down?.(eventOf(event));
    held = !held && tool?.move ? tool : undefined;
    if (!held) tool?.up?.(eventOf(event));
  }
  const zoomIn = (): void => zoomSlice(view, ZOOM_STEP, crosshair());
  return {
    ArrowUp: arrow(0, 1),
    ArrowDown: arrow(0, -1),
    ArrowLeft: arrow(-1, 0),
    ArrowRight: arrow(1, 0),
    PageUp: () => pageSlices(view, 10),
    PageDown: () => pageSlices(view, -10),
    '+': zoomIn,
    '=': zoomIn,
    '-': () => zoomSlice(view, 1 / ZOOM_STEP, crosshair()),
    '[': () => turnPlanes(view, -2),
    ']': () => turnPlanes(view, 2),
    f: () => toggleMaximised(view),
    Enter: enter,
    Delete: () => removeMeasurement(useMeasurements.getState().items.at(-1)?.id),
  };
}
