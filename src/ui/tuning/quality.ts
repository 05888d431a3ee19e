import { z } from 'zod';
import { create } from 'zustand';
import { messageOf } from '../../core/errors';
import type { Assessment } from '../../quality/assess';
import type { Similarity } from '../../quality/similarity';
import { datasetInfo, engine } from '../state/engine';
import { useMeasurements } from '../viewer/measurements';
import { keepStore } from '../workspace/page-state';

const choicesSchema = z.object({
  background: z.int().optional(),
  signal: z.int().optional(),
  edge: z.int().optional(),
  reference: z.string().optional(),
});

/** Which drawn region plays each part, and the dataset that is the truth. */
export const useQualityChoices = create<z.infer<typeof choicesSchema>>(() => ({}));

keepStore('quality', useQualityChoices, choicesSchema);

export type Quality = Assessment & Partial<Similarity>;

export async function measureQuality(dataset: string): Promise<Quality> {
  const { reference, ...roles } = useQualityChoices.getState();
  const { items } = useMeasurements.getState();
  const regions = Object.entries(roles).map(([role, id]) => [
    role,
    items.find((item) => item.id === id),
  ]);
  const assessment = await engine.assess(dataset, Object.fromEntries(regions));
  if (!reference || !datasetInfo(reference)) return assessment;
  try {
    return { ...assessment, ...(await engine.similarity(dataset, reference)) };
  } catch (error) {
    return { ...assessment, faults: [...assessment.faults, messageOf(error)] };
  }
}

export type Figures = Record<string, number | undefined>;

export const RESOLUTION = 'MTF 50% (cycles/mm)';

export const noiseLabel = (unit: string | undefined): string =>
  unit ? `Noise (${unit})` : 'Noise';

/** The single numbers in `quality`, by their headings. */
export function figuresOf(
  { noise, contrastToNoise, mtf, rmse, ssim }: Quality,
  unit: string | undefined,
): Figures {
  const all = {
    [noiseLabel(unit)]: noise,
    'Contrast to noise': contrastToNoise,
    [RESOLUTION]: mtf?.mtf50,
    'MTF 10% (cycles/mm)': mtf?.mtf10,
    [unit ? `RMSE (${unit})` : 'RMSE']: rmse,
    SSIM: ssim,
  };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => Number.isFinite(value)));
}

export const headingsOf = (sets: Figures[]): string[] => [...new Set(sets.flatMap(Object.keys))];
