import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { engine, onEngineStart, refreshEngineState } from './engine';

/** A browser does not tell how much GPU memory there is; a laptop can spare about this much. */
const USUAL_BYTES = 4 * 2 ** 30;

/** The most GPU memory that the engine may use. It belongs to the computer, and not to a workspace. */
export const useBudget = create(
  persist(() => ({ bytes: USUAL_BYTES }), { name: 'tomolux-budget', version: 1 }),
);

export async function setBudget(bytes: number): Promise<void> {
  useBudget.setState({ bytes });
  await engine.setBudget(bytes);
  await refreshEngineState();
}

onEngineStart(() => engine.setBudget(useBudget.getState().bytes));
