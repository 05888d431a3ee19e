import { z } from 'zod';
import type { StoreApi } from 'zustand';
import { validate } from '../../core/validate';
import type { PageState } from '../../engine/workspace/workspace';

type Watchable = { subscribe(listener: () => void): unknown };

/** A part of the page's state that workspaces hold. Its schema must accept all that it ever saved. */
interface Section<Saved> {
  schema: z.ZodType<Saved>;
  /** A change in any of these is worth keeping. */
  stores: Watchable[];
  save(): Saved;
  /** Called when the datasets are in place. It gets nothing from a workspace that lacks the section. */
  restore(saved: Saved | undefined): void;
}

const sections = new Map<string, Section<unknown>>();

export function keepInWorkspace<Saved>(name: string, section: Section<Saved>): void {
  sections.set(name, section);
}

/** Makes all of a store a section. */
export function keepStore<State>(
  name: string,
  store: StoreApi<State>,
  schema: z.ZodType<State>,
): void {
  keepInWorkspace(name, {
    schema,
    stores: [store],
    save: store.getState,
    restore: (saved) => store.setState(saved ?? store.getInitialState(), true),
  });
}

export function onPageStateChange(listener: () => void): void {
  for (const { stores } of sections.values()) stores.forEach((store) => store.subscribe(listener));
}

export function savePageState(): PageState {
  return Object.fromEntries([...sections].map(([name, section]) => [name, section.save()]));
}

/** Checks all sections of `saved`, and returns the step that puts them in force. */
export function checkPageState(saved: PageState): () => void {
  const shape = Object.fromEntries(
    [...sections].map(([name, { schema }]) => [name, schema.optional()]),
  );
  const checked = validate(z.object(shape), saved);
  return () => sections.forEach((section, name) => section.restore(checked[name]));
}
