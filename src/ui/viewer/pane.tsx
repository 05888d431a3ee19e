import { useRef, type KeyboardEvent, type ReactNode } from 'react';
import type { Picture, Size } from '../../render/picture';
import { useEngine } from '../state/engine';
import { useGestures, type Gestures } from './gestures';
import { useScreen, useSize } from './use-screen';

/** What a key does, by `KeyboardEvent.key`. */
export type Keys = Record<string, (event: KeyboardEvent) => void>;

/** Gives its content the size of its place in the layout. */
export function Cell({ children }: { children: (size: Size) => ReactNode }): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const size = useSize(element);
  return (
    <div className="view-cell" ref={element}>
      {size && children(size)}
    </div>
  );
}

interface PaneProps {
  label: string;
  picture: Picture;
  size: Size;
  gestures: Gestures;
  keys: Keys;
  cursor?: string;
  onDoubleClick?(): void;
  /** SVG elements, in pixels. */
  children: ReactNode;
}

/** A canvas can be handed over only once, so each engine needs a new one. */
function Screen({ picture, size }: Pick<PaneProps, 'picture' | 'size'>): ReactNode {
  return <canvas ref={useScreen(picture, size)} />;
}

/** A canvas that the worker draws in, with annotations over it. */
export function Pane(props: PaneProps): ReactNode {
  const { label, picture, size, gestures, keys, cursor, onDoubleClick, children } = props;
  const element = useRef<HTMLElement>(null);
  const starts = useEngine((state) => state.starts);

  function onKeyDown(event: KeyboardEvent): void {
    const action = keys[event.key];
    if (!action || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action(event);
  }

  return (
    <section
      ref={element}
      className="viewport"
      aria-label={label}
      tabIndex={0}
      style={{ cursor }}
      data-view-to-world={picture.kind === 'slice' ? picture.viewToWorld.join() : undefined}
      {...useGestures(element, gestures)}
      {...{ onKeyDown, onDoubleClick }}
    >
      <Screen key={starts} picture={picture} size={size} />
      <svg width={size[0]} height={size[1]}>
        {children}
      </svg>
    </section>
  );
}
