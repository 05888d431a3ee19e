import type { Method } from '../method/method';

export const petMethods: readonly Method[] = [];
