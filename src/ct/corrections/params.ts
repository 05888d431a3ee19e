import { z } from 'zod';
import { override } from '../../method/params';

/** The parameters of the corrections that every reconstruction method shares. */
export const correctionParams = {
  centreColumn: override({
    label: 'Axis column',
    help: 'Where the rotation axis falls on the detector. A wrong value doubles every edge.',
    unit: 'px',
    min: -1e5,
    max: 1e5,
  }),
};

export type CorrectionParams = z.output<z.ZodObject<typeof correctionParams>>;
