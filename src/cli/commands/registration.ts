import type { Command } from 'commander';

export const registrationCommands: readonly Command[] = [];
