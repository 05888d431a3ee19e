import { z } from 'zod';
import { param, type override } from './params';

/** An `override` that is a whole number. */
export function wholeOverride(spec: Parameters<typeof override>[0]): z.ZodOptional<z.ZodInt> {
  const schema = z.int().min(spec.min).max(spec.max).optional();
  return param(schema, { ...spec, type: 'number', integer: true });
}
