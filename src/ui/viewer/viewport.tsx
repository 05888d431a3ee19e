import { transfer } from 'comlink';
import { useEffect, useRef, useState, type PointerEvent, type ReactNode } from 'react';
import { applyToPoint, column, invert } from '../../core/affine';
import { add, clamp, scale } from '../../core/vec';
import type { ViewId } from '../../render/scene';
import { viewToWorld } from '../../render/view-plane';
import { engine, useDataset } from '../state/engine';
import { moveCrosshair, useScene } from './view-state';

const VIEWS: Record<ViewId, { title: string; sides?: [left: string, top: string] }> = {
  axial: { title: 'Axial', sides: ['R', 'A'] },
  coronal: { title: 'Coronal', sides: ['R', 'S'] },
  sagittal: { title: 'Sagittal', sides: ['A', 'S'] },
  volume: { title: '3D' },
};

export function Viewport({ view }: { view: ViewId }): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [aspect, setAspect] = useState(1);
  const scene = useScene();
  const grid = useDataset(scene.layer?.dataset)?.image?.grid;
  const toWorld = grid && viewToWorld(view, scene, grid, aspect);
  const { title, sides } = VIEWS[view];

  useEffect(() => {
    const element = canvas.current as HTMLCanvasElement;
    const offscreen = element.transferControlToOffscreen();
    void engine.attach(view, transfer(offscreen, [offscreen]));
    const observer = new ResizeObserver(([{ contentRect }]) => {
      const { width, height } = contentRect;
      setAspect(width / height);
      void engine.resize(view, width * devicePixelRatio, height * devicePixelRatio);
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, [view]);

  function drag(event: PointerEvent<HTMLElement>): void {
    if (!toWorld || event.buttons !== 1) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    if (view === 'volume') {
      const azimuthDeg = scene.orbit.azimuthDeg - event.movementX / 2;
      const elevationDeg = clamp(scene.orbit.elevationDeg + event.movementY / 2, -90, 90);
      return useScene.setState({ orbit: { azimuthDeg, elevationDeg } });
    }
    const { left, top, width, height } = event.currentTarget.getBoundingClientRect();
    const x = (2 * (event.clientX - left)) / width - 1;
    const y = 1 - (2 * (event.clientY - top)) / height;
    moveCrosshair(applyToPoint(toWorld, [x, y, 0]));
  }

  function page(slices: number): void {
    if (!toWorld || !sides) return;
    const step = scale(column(toWorld, 2), slices * Math.min(...grid.spacingMm));
    moveCrosshair(add(scene.crosshairMm, step));
  }

  const [x, y] = toWorld ? applyToPoint(invert(toWorld), scene.crosshairMm) : [];
  return (
    <section
      className="viewport"
      aria-label={`${title} view`}
      onPointerDown={drag}
      onPointerMove={drag}
      onWheel={({ deltaY }) => page(Math.sign(deltaY))}
    >
      <canvas ref={canvas} />
      <span className="caption">{title}</span>
      {sides && x !== undefined && y !== undefined && (
        <>
          <span className="side-left">{sides[0]}</span>
          <span className="side-top">{sides[1]}</span>
          <span className="crosshair" style={{ left: `${50 + 50 * x}%`, top: `${50 - 50 * y}%` }} />
        </>
      )}
    </section>
  );
}
