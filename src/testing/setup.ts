import { afterAll } from 'vitest';
import { destroyTestDevices } from './devices';
import { removeScratchFolders } from './files';

afterAll(destroyTestDevices);
afterAll(removeScratchFolders);
