import type { ReactNode } from 'react';
import { DropTarget } from '../files/drop-target';
import { TaskTabs } from '../methods/task-tabs';
import { DisplayPanel } from '../viewer/display-panel';
import { Viewer } from '../viewer/viewer';
import { DataList } from './data-list';
import { ErrorBanner } from './error-banner';
import { StatusBar } from './status-bar';
import { TopBar } from './top-bar';
import './shell.css';

export function Workbench(): ReactNode {
  return (
    <div className="workbench">
      <TopBar />
      <aside className="side left" aria-label="Data and display">
        <DataList />
        <DisplayPanel />
      </aside>
      <main className="stage">
        <Viewer />
        <ErrorBanner />
      </main>
      <aside className="side right" aria-label="Methods">
        <TaskTabs />
      </aside>
      <StatusBar />
      <DropTarget />
    </div>
  );
}
