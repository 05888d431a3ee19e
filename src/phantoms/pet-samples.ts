import type { Sample } from './sample';

export const petSamples: readonly Sample[] = [];
