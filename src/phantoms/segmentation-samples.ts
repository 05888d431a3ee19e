import type { Sample } from './sample';

export const segmentationSamples: readonly Sample[] = [];
