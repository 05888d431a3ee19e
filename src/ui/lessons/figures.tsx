import { useCallback, type ReactNode } from 'react';
import type { Figure, Step } from '../../lessons/lesson';
import { resolve, type Made } from '../../lessons/script';
import { Table } from '../controls/table';
import { datasetInfo, engine } from '../state/engine';
import { RESOLUTION, type Quality } from '../tuning/quality';
import { useAnswer } from '../viewer/latest';
import { useLesson } from './lesson-state';

/** A result's measured quality, and what its method reported. */
type Facts = Quality & {
  landmarkError?: { meanMm: number };
  leastJacobian?: number;
  foldedShare?: number;
};

/** The generated slices have water at 0.02 /mm. */
const HU_PER_ATTENUATION = 1000 / 0.02;

const times = (factor: number, value = NaN): number => factor * value;

const FIGURES: Record<Figure, [heading: string, read: (facts: Facts) => number | undefined]> = {
  noise: ['Noise (HU)', ({ noise }) => times(HU_PER_ATTENUATION, noise)],
  sharpness: [RESOLUTION, ({ mtf }) => mtf?.mtf50],
  error: ['RMS error (HU)', ({ rmse }) => times(HU_PER_ATTENUATION, rmse)],
  landmarks: ['Landmark error (mm)', ({ landmarkError }) => landmarkError?.meanMm],
  leastJacobian: ['Least Jacobian', ({ leastJacobian }) => leastJacobian],
  folded: ['Folded (%)', ({ foldedShare }) => times(100, foldedShare)],
};

async function measure({ regions, truth }: Step, made: Made, result: string): Promise<Quality> {
  const axial = { kind: 'rectangle', id: 0, right: [1, 0, 0], up: [0, -1, 0] };
  const drawn = Object.entries(regions ?? {}).map(([role, pointsMm]) => [
    role,
    { ...axial, pointsMm },
  ]);
  const reference = truth && resolve(made, truth);
  return {
    ...(await engine.assess(result, Object.fromEntries(drawn))),
    ...(reference && (await engine.similarity(result, reference))),
  };
}

/** A row of figures for each panel that shows a run's main result. */
export function Figures({ step }: { step: Step }): ReactNode {
  const { made, done } = useLesson();
  const results = step.panels
    .map(({ title, show, over }) => ({ title, run: over ?? show }))
    .filter(({ run }) => step.runs.some(({ id }) => id === run));
  const measured = useAnswer(
    useCallback(async () => {
      const facts: Record<string, Facts> = {};
      for (const [run, { report }] of Object.entries(done)) {
        const result = datasetInfo(resolve(made, run));
        if (result?.image) facts[run] = { ...report, ...(await measure(step, made, result.id)) };
      }
      return facts;
    }, [step, made, done]),
  );
  const columns = (step.figures ?? []).map((figure) => FIGURES[figure]);
  const rows = results.map(({ title, run }) => {
    const facts = run in done ? measured?.[run] : undefined;
    return [title, ...columns.map(([, read]) => facts && read(facts))];
  });
  return (
    <Table label="Figures" rows={[['Picture', ...columns.map(([heading]) => heading)], ...rows]} />
  );
}
