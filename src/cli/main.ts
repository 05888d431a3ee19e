#!/usr/bin/env node
import { Command } from 'commander';
import { version } from '../../package.json';
import { messageOf } from '../core/errors';
import { ctCommands } from './commands/ct';
import { fileCommands } from './commands/files';
import { joinCommand } from './commands/join';
import { mriCommands } from './commands/mri';
import { petCommands } from './commands/pet';
import { registrationCommands } from './commands/registration';
import { runCommand } from './commands/run';
import { segmentationCommands } from './commands/segmentation';
import { serveCommand } from './commands/serve';
import { printLine } from './progress';

const program = new Command('tomolux')
  .description(
    'Medical imaging on WebGPU. For research and teaching; not a certified medical device.',
  )
  .version(version);

const commands = [
  serveCommand,
  ...fileCommands,
  ...ctCommands,
  joinCommand,
  ...mriCommands,
  ...petCommands,
  ...registrationCommands,
  ...segmentationCommands,
  runCommand,
];
for (const command of commands) program.addCommand(command);

program.parseAsync().catch((error: unknown) => {
  printLine(`error: ${messageOf(error)}`);
  process.exitCode = 1;
});
