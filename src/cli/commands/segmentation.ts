import type { Command } from 'commander';
import { methodCommand } from '../method-command';

const segment = methodCommand({
  task: 'segment',
  description: 'Segment the object at the seeds. With --lower or --upper, the method is range.',
  arguments: { image: 'An image file, or the folder of a series.' },
  outputs: {
    mask: { kind: 'image', help: "0 and 1 on the image's grid. The extension picks the format." },
    speed: { kind: 'image', help: 'The speed at the start: positive grows, negative shrinks.' },
    arrival: { kind: 'image', help: 'The iteration at which each voxel came inside.' },
  },
}).hook('preAction', (command) => {
  const { lower, upper } = command.opts();
  if ((lower ?? upper) && command.getOptionValueSource('method') === 'default') {
    command.setOptionValue('method', 'range');
  }
});

export const segmentationCommands: readonly Command[] = [segment];
