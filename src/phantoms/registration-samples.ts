import type { Sample } from './sample';

export const registrationSamples: readonly Sample[] = [];
