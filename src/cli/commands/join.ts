import { Command } from 'commander';
import { FileError } from '../../core/errors';
import { formatSize } from '../../core/format';
import type { Volume } from '../../core/volume';
import { joinSlabs } from '../../io/join';
import { checkOutput, openInput, writeFiles } from '../disk';
import { joinedFiles } from '../joined-files';
import { printLine } from '../progress';

async function openImage(path: string): Promise<Volume> {
  const [{ data }] = await openInput(path);
  if (data.kind !== 'image') throw new FileError(path, 'this is not an image');
  return data;
}

export const joinCommand = new Command('join')
  .description('Join the parts that --slab wrote into one volume.')
  .argument('<parts...>', 'The slabs, in any order.')
  .requiredOption('-o, --output <FILE>', 'The volume. Its extension picks the format.')
  .action(async (paths: string[], { output }: { output: string }) => {
    await checkOutput('image', output);
    const joined = await joinSlabs(paths.map((name) => ({ name, load: () => openImage(name) })));
    await writeFiles(await joinedFiles(joined, output));
    printLine(`Joined ${paths.length} parts into ${formatSize(joined.header.grid.size)} voxels.`);
  });
