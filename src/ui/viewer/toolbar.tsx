import { CircleHelp } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import type { Scene } from '../../render/scene';
import { isFlat } from '../../render/slice-plane';
import { useDataset } from '../state/engine';
import { ACTIONS, MEASURING_TOOLS, POINTER_TOOLS, SHORTCUTS } from './commands';
import { VIEWS } from './crosshair';
import { IconButton } from './icon-button';
import { ShortcutsDialog } from './shortcuts-dialog';
import { activateTool, useTools } from './tools';
import { useScene } from './view-state';

/** Keys that are typed into these are not shortcuts. */
const TAKES_KEYS =
  'input:not([type=range], [type=checkbox]), textarea, select, [role=dialog], [role=menu]';

function useShortcuts(showHelp: (open: boolean) => void): void {
  useEffect(() => {
    function onKeyDown({ key, target, ctrlKey, metaKey, altKey }: KeyboardEvent): void {
      if (ctrlKey || metaKey || altKey || (target as Element).closest(TAKES_KEYS)) return;
      if (key === '?') showHelp(true);
      else SHORTCUTS[key.length === 1 ? key.toLowerCase() : key]?.();
    }
    document.addEventListener('keydown', onKeyDown);
    return () => document.removeEventListener('keydown', onKeyDown);
  }, [showHelp]);
}

function LayoutChoice(): ReactNode {
  const layout = useScene((scene) => scene.layout);
  const grid = useDataset(useScene((scene) => (scene.scan ?? scene.layers[0])?.dataset))?.image
    ?.grid;
  return (
    <select
      aria-label="Layout"
      value={layout}
      disabled={!grid || isFlat(grid)}
      onChange={({ target }) => useScene.setState({ layout: target.value as Scene['layout'] })}
    >
      <option value="all">All views</option>
      {Object.entries(VIEWS).map(([view, { title }]) => (
        <option key={view} value={view}>
          {title}
        </option>
      ))}
    </select>
  );
}

export function Toolbar(): ReactNode {
  const { tools, active } = useTools();
  const isScan = useScene((scene) => scene.scan !== undefined);
  const [helping, setHelping] = useState(false);
  useShortcuts(setHelping);
  const toolButtons = (group: typeof POINTER_TOOLS, disabled: boolean): ReactNode =>
    group.map(({ id, ...look }) => (
      <IconButton
        key={id}
        {...look}
        pressed={id === active}
        disabled={disabled}
        onClick={() => activateTool(id)}
      />
    ));
  return (
    <div className="viewer-bar" role="group" aria-label="Viewer tools">
      {toolButtons(POINTER_TOOLS, false)}
      <hr />
      {toolButtons(MEASURING_TOOLS, isScan)}
      <span className="hint" title={tools[active]?.hint}>
        {tools[active]?.hint}
      </span>
      <LayoutChoice />
      {ACTIONS.map((action) => (
        <IconButton key={action.label} {...action} />
      ))}
      <IconButton
        label="Shortcuts"
        Icon={CircleHelp}
        shortcut="?"
        onClick={() => setHelping(true)}
      />
      {helping && <ShortcutsDialog onClose={() => setHelping(false)} />}
    </div>
  );
}
