import { create } from 'zustand';
import { messageOf } from '../../core/errors';

/** The error on show, until it is dismissed or another replaces it. */
export const useMessages = create<{ error?: string }>(() => ({}));

/** How a call ends that the engine will never answer. The fault itself is told once, apart. */
export class EngineStopped extends Error {}

addEventListener('unhandledrejection', (event) => {
  if (event.reason instanceof EngineStopped) event.preventDefault();
});

export function showError(error: unknown): void {
  if (!(error instanceof EngineStopped)) useMessages.setState({ error: messageOf(error) });
}

export const dismissError = (): void => useMessages.setState({ error: undefined });

/** Runs something that the user asked for, and shows them why if it fails. */
export async function attempt(action: () => Promise<unknown>): Promise<void> {
  try {
    await action();
  } catch (error) {
    showError(error);
  }
}
