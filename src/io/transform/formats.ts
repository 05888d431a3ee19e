import type { Importer } from '../importer';
import type { Writer } from '../write';

export const TRANSFORM_IMPORTERS: readonly Importer[] = [];

export const TRANSFORM_WRITERS: readonly Writer[] = [];
