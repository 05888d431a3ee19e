import type { Command } from 'commander';

export const segmentationCommands: readonly Command[] = [];
