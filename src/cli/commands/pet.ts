import type { Command } from 'commander';

export const petCommands: readonly Command[] = [];
