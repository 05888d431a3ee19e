import type { ReactNode } from 'react';
import { MenuButton } from '../controls/menu-button';
import { OpenButtons } from '../files/open-buttons';
import { SaveMenu } from '../files/save-menu';
import { useEngine } from '../state/engine';
import { openSample } from '../state/opening';
import { KeptWorkButton } from '../workspace/kept-work-button';
import { WorkspaceMenu } from '../workspace/workspace-menu';
import { MemoryButton } from './memory-button';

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
      <MemoryButton />
      <KeptWorkButton />
      <WorkspaceMenu />
      <SaveMenu />
    </header>
  );
}
