import { useEffect, useState, type ReactNode } from 'react';
import { openFiles } from '../state/opening';
import { droppedFiles } from './dropped-files';
import './files.css';

/** Opens whatever is dropped anywhere on the page. */
export function DropTarget(): ReactNode {
  const [hovering, setHovering] = useState(false);

  useEffect(() => {
    const listening = new AbortController();
    const onDrag = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      setHovering(event.type === 'dragover');
      if (event.type === 'drop') void openFiles(droppedFiles(event.dataTransfer));
    };
    for (const type of ['dragover', 'dragleave', 'drop'] as const) {
      document.addEventListener(type, onDrag, { signal: listening.signal });
    }
    return () => listening.abort();
  }, []);

  return hovering && <div className="drop-hint">Drop to open. Nothing leaves this computer.</div>;
}
