import { z } from 'zod';
import { create } from 'zustand';
import { aboutFile } from '../../core/errors';
import type { PageState } from '../../engine/workspace/workspace';
import { download } from '../files/download';
import { useHistory } from '../methods/history';
import { editsApplied } from '../state/edits';
import { engine, refreshEngineState, useEngine } from '../state/engine';
import { rescuedWorkspace } from '../state/recovery';
import { useSelection } from '../state/selection';
import { useMeasurements } from '../viewer/measurements';
import { restoreView, savedViewSchema, saveView } from '../viewer/saved-view';
import { useScene } from '../viewer/view-state';
import { checkPageState, keepInWorkspace, keepStore, savePageState } from './page-state';

export const WORKSPACE_EXTENSION = '.tomolux';

keepStore('selection', useSelection, z.object({ dataset: z.string().optional() }));

keepInWorkspace('view', {
  schema: savedViewSchema,
  stores: [useScene, useMeasurements],
  save: saveView,
  restore: (saved) => restoreView(saved ?? { scene: useScene.getInitialState(), measurements: [] }),
});

/** A question that must be answered before open work is replaced. */
export const useReplacing = create<{ title?: string; answer?(proceed: boolean): void }>(() => ({}));

async function mayReplace(title: string): Promise<boolean> {
  if (useEngine.getState().datasets.length === 0) return true;
  const proceed = await new Promise<boolean>((answer) => useReplacing.setState({ title, answer }));
  useReplacing.setState({}, true);
  return proceed;
}

/** Replaces all that is open with the workspace that the engine has just read. */
export async function enter(restore: () => void): Promise<void> {
  await engine.enterWorkspace();
  await refreshEngineState();
  useHistory.setState({}, true);
  restore();
}

export const checkSaved = (name: string, page: PageState): Promise<() => void> =>
  aboutFile(name, async () => checkPageState(page));

async function currentWorkspace(): Promise<Blob> {
  await editsApplied();
  if (useEngine.getState().job?.state === 'running') await engine.command('pause');
  return engine.saveWorkspace(savePageState());
}

export async function saveWorkspace(): Promise<void> {
  const blob = (await rescuedWorkspace()) ?? (await currentWorkspace());
  download(blob, `workspace${WORKSPACE_EXTENSION}`);
}

export async function openWorkspace(blob: Blob, name: string): Promise<void> {
  const restore = await checkSaved(name, await engine.readWorkspace(blob, name));
  if (await mayReplace(`Open ${name}?`)) await enter(restore);
}

export async function closeAll(): Promise<void> {
  if (!(await mayReplace('Close everything?'))) return;
  await engine.readNothing();
  await enter(checkPageState({}));
}
