import type { Command } from 'commander';

export const mriCommands: readonly Command[] = [];
