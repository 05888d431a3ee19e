import {
  Camera,
  ChartSpline,
  Circle,
  Contrast,
  Crosshair,
  Hand,
  RotateCcw,
  Ruler,
  Square,
  TriangleRight,
  Type,
  ZoomIn,
  type LucideIcon,
} from 'lucide-react';
import { CT_WINDOWS } from '../../render/statistics';
import { attempt } from '../state/messages';
import { resetViews } from './navigation';
import { saveScreenshot } from './screenshot';
import { activateTool, DEFAULT_TOOL } from './tools';
import { setWindow, updateLayer, useScene } from './view-state';

interface Command {
  label: string;
  Icon: LucideIcon;
  shortcut: string;
}

export const POINTER_TOOLS: (Command & { id: string })[] = [
  { id: DEFAULT_TOOL, label: 'Crosshair', Icon: Crosshair, shortcut: 'c' },
  { id: 'window', label: 'Window and level', Icon: Contrast, shortcut: 'w' },
  { id: 'pan', label: 'Pan', Icon: Hand, shortcut: 'h' },
  { id: 'zoom', label: 'Zoom', Icon: ZoomIn, shortcut: 'z' },
];

export const MEASURING_TOOLS: (Command & { id: string })[] = [
  { id: 'ruler', label: 'Ruler', Icon: Ruler, shortcut: 'd' },
  { id: 'angle', label: 'Angle', Icon: TriangleRight, shortcut: 'a' },
  { id: 'profile', label: 'Line profile', Icon: ChartSpline, shortcut: 'l' },
  { id: 'ellipse', label: 'Ellipse', Icon: Circle, shortcut: 'e' },
  { id: 'rectangle', label: 'Rectangle', Icon: Square, shortcut: 'b' },
];

export const ACTIONS: (Command & { onClick(): void })[] = [
  {
    label: 'Show or hide annotations',
    Icon: Type,
    shortcut: 't',
    onClick: () => useScene.setState(({ annotations }) => ({ annotations: !annotations })),
  },
  { label: 'Reset the views', Icon: RotateCcw, shortcut: 'r', onClick: resetViews },
  { label: 'Screenshot', Icon: Camera, shortcut: 's', onClick: () => void attempt(saveScreenshot) },
];

function chooseWindow(digit: number): void {
  const [base] = useScene.getState().layers;
  const preset = Object.values(CT_WINDOWS)[digit - 1];
  if (base && preset) setWindow(base.dataset, preset);
  else if (base) updateLayer(base.dataset, { autoWindow: true });
}

/** What each key does anywhere in the viewer. */
export const SHORTCUTS: Record<string, () => void> = Object.fromEntries([
  ...[...POINTER_TOOLS, ...MEASURING_TOOLS].map(({ id, shortcut }) => [
    shortcut,
    () => activateTool(id),
  ]),
  ...ACTIONS.map(({ shortcut, onClick }) => [shortcut, onClick]),
  ...[0, 1, 2, 3, 4].map((digit) => [digit, () => chooseWindow(digit)]),
  ['Escape', () => activateTool()],
]);
