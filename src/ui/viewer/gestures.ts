import { useEffect, useRef, type DOMAttributes, type PointerEvent, type RefObject } from 'react';

/** A pointer's place in pixels from the top left of the view, and how far it has just moved. */
export interface Touch {
  x: number;
  y: number;
  dx: number;
  dy: number;
  shiftKey: boolean;
  altKey: boolean;
}

export interface Drag {
  move?(touch: Touch): void;
  up?(touch: Touch): void;
}

export interface Gestures {
  /** `button` is 0 for the main button or a finger, 1 for the middle and 2 for the other. */
  press(touch: Touch, button: number, target: Element): Drag;
  hover?(touch: Touch | undefined): void;
  /** Whole notches of the wheel, positive away from the user. */
  scroll(notches: number): void;
  /** Two fingers, or the wheel with Ctrl. */
  pinch(factor: number, touch: Touch): void;
}

/** A touchpad sends many small steps, which add up to a notch. */
const NOTCH_PIXELS = 40;

function touchOf(event: PointerEvent | WheelEvent, last?: Touch): Touch {
  const { left, top } = (event.currentTarget as Element).getBoundingClientRect();
  const [x, y] = [event.clientX - left, event.clientY - top];
  const { shiftKey, altKey } = event;
  return { x, y, dx: x - (last?.x ?? x), dy: y - (last?.y ?? y), shiftKey, altKey };
}

function useWheel(element: RefObject<HTMLElement | null>, gestures: Gestures): void {
  const scrolled = useRef(0);
  // React listens to the wheel passively, which could not stop the browser's own zoom.
  useEffect(() => {
    const target = element.current;
    function onWheel(event: WheelEvent): void {
      event.preventDefault();
      const pixels = -event.deltaY * (event.deltaMode === 0 ? 1 : NOTCH_PIXELS);
      const notches = Math.max(-1, Math.min(1, pixels / NOTCH_PIXELS));
      if (event.ctrlKey || event.metaKey) return gestures.pinch(1.2 ** notches, touchOf(event));
      scrolled.current = notches + (scrolled.current * notches > 0 ? scrolled.current : 0);
      const whole = Math.trunc(scrolled.current);
      scrolled.current -= whole;
      if (whole !== 0) gestures.scroll(whole);
    }
    target?.addEventListener('wheel', onWheel, { passive: false });
    return () => target?.removeEventListener('wheel', onWheel);
  }, [element, gestures]);
}

/** Turns mouse, pen, touch and wheel events on `element` into gestures. */
export function useGestures(
  element: RefObject<HTMLElement | null>,
  gestures: Gestures,
): DOMAttributes<HTMLElement> {
  const pointers = useRef(new Map<number, Touch>());
  const drag = useRef<Drag>(undefined);
  useWheel(element, gestures);

  function endDrag(touch: Touch): void {
    drag.current?.up?.(touch);
    drag.current = undefined;
  }

  function release(event: PointerEvent): void {
    const last = pointers.current.get(event.pointerId);
    pointers.current.delete(event.pointerId);
    if (last) endDrag(last);
  }

  return {
    onPointerDown(event) {
      if ((event.target as Element).closest('button')) return;
      const touch = touchOf(event);
      const [other] = pointers.current.values();
      event.currentTarget.setPointerCapture(event.pointerId);
      pointers.current.set(event.pointerId, touch);
      if (other) endDrag(other);
      else drag.current = gestures.press(touch, event.button, event.target as Element);
    },
    onPointerMove(event) {
      const last = pointers.current.get(event.pointerId);
      const touch = touchOf(event, last);
      gestures.hover?.(touch);
      if (!last) return;
      pointers.current.set(event.pointerId, touch);
      const other = [...pointers.current.values()].find((each) => each !== touch);
      if (!other) return drag.current?.move?.(touch);
      const gap = ({ x, y }: Touch): number => Math.max(1, Math.hypot(x - other.x, y - other.y));
      const [x, y] = [(touch.x + other.x) / 2, (touch.y + other.y) / 2];
      gestures.pinch(gap(touch) / gap(last), {
        ...touch,
        x,
        y,
        dx: touch.dx / 2,
        dy: touch.dy / 2,
      });
    },
    onPointerUp: release,
    onPointerCancel: release,
    onPointerLeave: () => gestures.hover?.(undefined),
    onContextMenu: (event) => event.preventDefault(),
  };
}
