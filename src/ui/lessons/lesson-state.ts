// All that the workbench loads of lessons before one is opened.

import { z } from 'zod';
import { create } from 'zustand';
import { paramsSchema } from '../../lessons/script';
import { datasetInfo, useEngine } from '../state/engine';
import { keepStore } from '../workspace/page-state';

const stateSchema = z.object({
  /** Steps count from 1. */
  place: z.object({ lesson: z.string(), step: z.int() }).optional(),
  /** The page as it was before the lesson, to go back to. */
  before: paramsSchema.optional(),
  sample: z.string().optional(),
  /** The lesson's own datasets, which are the only ones that it closes. */
  made: z.record(z.string(), z.record(z.string(), z.string())),
  /** The parameters of each run that the reader has changed. */
  params: z.record(z.string(), paramsSchema),
  /** What each finished run chose and reported. A run that is not here is still to do. */
  done: z.record(z.string(), z.object({ chosen: paramsSchema, report: paramsSchema })),
});

export const useLesson = create<z.infer<typeof stateSchema>>(() => ({
  made: {},
  params: {},
  done: {},
}));

keepStore('lesson', useLesson, stateSchema);

/** Ends the lesson, if one is open. */
export async function leaveAnyLesson(): Promise<void> {
  if (useLesson.getState().place) await (await import('./player')).leaveLesson();
}

// After a reload, the id of a closed dataset may be given to another.
useEngine.subscribe((_, before) => {
  const closed = before.datasets.map(({ id }) => id).filter((id) => !datasetInfo(id));
  if (closed.length === 0) return;
  const made = structuredClone(useLesson.getState().made);
  for (const outputs of Object.values(made)) {
    for (const name in outputs) if (closed.includes(outputs[name])) outputs[name] = '';
  }
  useLesson.setState({ made });
});
