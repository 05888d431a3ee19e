import type { ReactNode } from 'react';
import { cross, dot } from '../../core/vec';
import { cameraOf } from '../../render/camera';
import { SLICE_VIEWS, type Scene, type ViewId } from '../../render/scene';
import { along, normalOf, type SliceFrame } from '../../render/slice-plane';

/** Each view has a colour, which its line has in the other views. */
export const VIEWS: Record<ViewId, { title: string; colour: string }> = {
  axial: { title: 'Axial', colour: '#ff8f7a' },
  coronal: { title: 'Coronal', colour: '#7ddc8c' },
  sagittal: { title: 'Sagittal', colour: '#ffd666' },
  volume: { title: '3D', colour: '#8cc4ff' },
};

/** The lines leave the voxels at the crosshair clear. */
const GAP_PIXELS = 14;
const GAZE_PIXELS = 30;

/** Where the two other planes cut this one, with grips that turn them. */
export function Crosshair({ scene, frame }: { scene: Scene; frame: SliceFrame }): ReactNode {
  const { plane, width, height, view } = frame;
  const [x, y] = frame.toPixel(scene.crosshairMm);
  const { mode, thicknessMm } = scene.slab;
  const halfSlab = thicknessMm / 2 / frame.mmPerPixel;
  const reach = 2 * (width + height) + Math.abs(x) + Math.abs(y);
  const grip = 0.38 * Math.min(width, height);
  return SLICE_VIEWS.filter((other) => other !== view).map((other) => {
    const line = cross(plane.normal, normalOf(scene.cameras[other]));
    const [dx, dy] = [dot(line, plane.right), -dot(line, plane.up)];
    return (
      <g
        key={other}
        className="crosshair"
        stroke={VIEWS[other].colour}
        transform={`matrix(${[dx, dy, -dy, dx, x, y].join(' ')})`}
      >
        <path d={`M${-reach} 0H${-GAP_PIXELS}M${GAP_PIXELS} 0H${reach}`} />
        {mode !== 'none' && (
          <path
            strokeDasharray="3 5"
            d={`M${-reach} ${halfSlab}H${reach}M${-reach} ${-halfSlab}H${reach}`}
          />
        )}
        <circle cx={grip} r={4} data-grip="turn" />
        <circle cx={-grip} r={4} data-grip="turn" />
      </g>
    );
  });
}

/** The way that the camera looks when it is at the crosshair. */
export function Gaze({ scene, frame }: { scene: Scene; frame: SliceFrame }): ReactNode {
  const ahead = along(scene.crosshairMm, cameraOf(scene).forward, GAZE_PIXELS * frame.mmPerPixel);
  const [[x0, y0], [x1, y1]] = [scene.crosshairMm, ahead].map(frame.toPixel);
  return (
    <g stroke={VIEWS.volume.colour} strokeWidth={2}>
      <line x1={x0} y1={y0} x2={x1} y2={y1} />
      <circle cx={x0} cy={y0} r={3} />
    </g>
  );
}
