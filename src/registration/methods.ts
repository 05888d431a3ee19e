import type { Method } from '../method/method';

export const registrationMethods: readonly Method[] = [];
