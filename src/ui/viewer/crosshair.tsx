import type { ReactNode } from 'react';
import { cross, dot } from '../../core/vec';
import { SLICE_VIEWS, type Scene, type ViewId } from '../../render/scene';
import { normalOf, type SliceFrame } from '../../render/slice-plane';

/** Each view has a colour, which its line has in the other views. */
export const VIEWS: Record<ViewId, { title: string; colour: string }> = {
  axial: { title: 'Axial', colour: '#ff8f7a' },
  coronal: { title: 'Coronal', colour: '#7ddc8c' },
  sagittal: { title: 'Sagittal', colour: '#ffd666' },
  volume: { title: '3D', colour: '#8cc4ff' },
};

/** The lines leave the voxels at the crosshair clear. */
const GAP_PIXELS = 14;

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
