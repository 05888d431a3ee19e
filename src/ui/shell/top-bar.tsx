import { useEffect, useState, type ReactNode } from 'react';
import { formatBytes } from '../../core/format';
import { MenuButton } from '../controls/menu-button';
import { OpenButtons } from '../files/open-buttons';
import { SaveMenu } from '../files/save-menu';
import { engine, useEngine } from '../state/engine';
import { openSample } from '../state/opening';
import { KeptWorkButton } from '../workspace/kept-work-button';
import { WorkspaceMenu } from '../workspace/workspace-menu';

const MEMORY_POLL_MS = 1000;

/** Drawing allocates too, and the engine's state does not change when it does. */
function AdapterStatus(): ReactNode {
  const adapter = useEngine((state) => state.adapter);
  const [bytes, setBytes] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => void engine.allocatedBytes().then(setBytes), MEMORY_POLL_MS);
    return () => clearInterval(timer);
  }, []);
  return (
    <span className="adapter" data-bytes={bytes}>
      {adapter?.name} · {formatBytes(bytes)}
    </span>
  );
}

export function TopBar(): ReactNode {
  const samples = useEngine((state) => state.samples);
  const items = samples.map(({ id, title, summary }) => ({
    title,
    detail: summary,
    onAction: () => void openSample(id),
  }));
  return (
    <header className="top-bar">
      <h1>Tomolux</h1>
      <OpenButtons />
      <MenuButton label="Samples" items={items} />
      <AdapterStatus />
      <KeptWorkButton />
      <WorkspaceMenu />
      <SaveMenu />
    </header>
  );
}
