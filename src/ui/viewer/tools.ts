import type { ComponentType } from 'react';
import { create } from 'zustand';
import type { Vec3 } from '../../core/vec';
import type { SliceFrame } from '../../render/slice-plane';

/** Where the pointer is in a slice view. From the keyboard, that is the crosshair. */
export interface ToolEvent extends SliceFrame {
  pointMm: Vec3;
  shiftKey: boolean;
  altKey: boolean;
}

/** What the main button does in the slice views. */
export interface Tool {
  id: string;
  /** A CSS cursor. */
  cursor: string;
  /** A line that says how to use it, shown above the views. */
  hint?: string;
  down?(event: ToolEvent): void;
  /** Only while the button is down. */
  move?(event: ToolEvent): void;
  up?(event: ToolEvent): void;
}

export const DEFAULT_TOOL = 'crosshair';

export const useTools = create<{ tools: Record<string, Tool>; active: string }>(() => ({
  tools: {},
  active: DEFAULT_TOOL,
}));

/** Adds a tool, or replaces the one with its id. */
export function registerTool(tool: Tool): void {
  useTools.setState(({ tools }) => ({ tools: { ...tools, [tool.id]: tool } }));
}

/** With no id, goes back to the crosshair, as Escape does. */
export function activateTool(id = DEFAULT_TOOL): void {
  useTools.setState({ active: id });
}

/** The point of a slice under the pointer, for the readout and for a brush's outline. */
export const useHover = create<{ pointMm?: Vec3; view?: SliceFrame['view'] }>(() => ({}));

export const useOverlays = create<Record<string, ComponentType<SliceFrame>>>(() => ({}));

/** Draws `Overlay`, which gives SVG elements in pixels, in each slice view. Returns its undoing. */
export function registerOverlay(id: string, Overlay: ComponentType<SliceFrame>): () => void {
  useOverlays.setState({ [id]: Overlay });
  return () => {
    const others = Object.entries(useOverlays.getState()).filter(([key]) => key !== id);
    useOverlays.setState(Object.fromEntries(others), true);
  };
}
