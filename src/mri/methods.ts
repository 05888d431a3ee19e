import type { Method } from '../method/method';

export const mriMethods: readonly Method[] = [];
