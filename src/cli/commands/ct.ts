import type { Command } from 'commander';
import { methodCommand } from '../method-command';

export const ctCommands: readonly Command[] = [
  methodCommand({
    task: 'reconstruct',
    description: 'Reconstruct an X-ray scan, as attenuation per mm.',
    arguments: { scan: 'A scan file, or the folder that holds it.' },
    outputs: { image: { kind: 'image', help: 'The volume. Its extension picks the format.' } },
  }),
];
