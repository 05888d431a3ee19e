import { diskFiles, treePath } from '../src/cli/disk';
import type { Opened } from '../src/core/data';
import { open } from '../src/io/open';

/** Opens a file of the public test data, which lies beside the checkout or at `TOMOLUX_DATA`. */
export async function openData(path: string): Promise<Opened> {
  const folder = process.env.TOMOLUX_DATA ?? '../shared/data';
  const [opened] = await open(diskFiles, treePath(`${folder}/${path}`));
  return opened;
}
