import type { Method } from '../method/method';

export const segmentationMethods: readonly Method[] = [];
