import type { Command } from 'commander';

export const fileCommands: readonly Command[] = [];
