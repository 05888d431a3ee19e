import type { Sample } from './sample';

export const mriSamples: readonly Sample[] = [];
