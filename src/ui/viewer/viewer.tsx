import type { ReactNode } from 'react';
import { Viewport } from './viewport';
import './viewer.css';

export function Viewer(): ReactNode {
  return (
    <div className="viewer">
      <Viewport view="axial" />
      <Viewport view="coronal" />
      <Viewport view="sagittal" />
      <Viewport view="volume" />
    </div>
  );
}
