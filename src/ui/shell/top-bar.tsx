import type { ReactNode } from 'react';
import { OpenButtons } from '../files/open-buttons';
import { SaveMenu } from '../files/save-menu';
import { KeptWorkButton } from '../workspace/kept-work-button';
import { WorkspaceMenu } from '../workspace/workspace-menu';
import { DialogButton } from './lazy-parts';
import { MemoryButton } from './memory-button';

export function TopBar(): ReactNode {
  return (
    <header className="top-bar">
      <h1>Tomolux</h1>
      <OpenButtons />
      <DialogButton dialog="samples">Samples</DialogButton>
      <DialogButton dialog="lessons">Lessons</DialogButton>
      <MemoryButton />
      <KeptWorkButton />
      <DialogButton dialog="link">Link</DialogButton>
      <WorkspaceMenu />
      <SaveMenu />
    </header>
  );
}
