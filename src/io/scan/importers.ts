import type { Importer } from '../importer';

export const SCAN_IMPORTERS: readonly Importer[] = [];
