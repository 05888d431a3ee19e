// Test files share a process, so each leaves it as it found it.

import { afterAll, vi } from 'vitest';
import { destroyTestDevices } from './devices';
import { removeScratchFolders } from './files';

afterAll(() => {
  destroyTestDevices();
  removeScratchFolders();
  vi.restoreAllMocks();
  // The headless renderer sets this, and libraries take it for a sign of a browser.
  delete globalThis.self;
});
