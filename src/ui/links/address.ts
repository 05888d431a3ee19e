import { useEngine } from '../state/engine';
import { showError } from '../state/messages';
import { openSample } from '../state/opening';

export const FIRST_SAMPLE = 'head-scan';

/** Changes what follows `#` in the address bar, without opening it. */
export function setAddress(hash: string): void {
  history.replaceState(null, '', location.pathname + location.search + hash);
}

/** Opens the link in the address. With none that works, and nothing to show, opens the head phantom. */
export async function followAddress(): Promise<void> {
  const { hash } = location;
  if (hash === '#sample=none') return;
  let refusal: unknown;
  try {
    if (hash) return await (await import('./open-link')).openLink(hash);
  } catch (error) {
    refusal = error;
  }
  if (useEngine.getState().datasets.length === 0) await openSample(FIRST_SAMPLE);
  if (refusal) showError(refusal);
}
