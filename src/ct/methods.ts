import type { Method } from '../method/method';
import { fdk } from './fdk';

export const ctMethods: readonly Method[] = [fdk];
