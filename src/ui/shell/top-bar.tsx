import type { ReactNode } from 'react';
import { formatBytes } from '../../core/format';
import { MenuButton } from '../controls/menu-button';
import { OpenButtons } from '../files/open-buttons';
import { SaveMenu } from '../files/save-menu';
import { useEngine } from '../state/engine';
import { openSample } from '../state/opening';
import { KeptWorkButton } from '../workspace/kept-work-button';
import { WorkspaceMenu } from '../workspace/workspace-menu';

export function TopBar(): ReactNode {
  const { adapter, allocatedBytes, samples } = useEngine();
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
      <span className="adapter" data-bytes={allocatedBytes}>
        {adapter?.name} · {formatBytes(allocatedBytes)}
      </span>
      <KeptWorkButton />
      <WorkspaceMenu />
      <SaveMenu />
    </header>
  );
}
