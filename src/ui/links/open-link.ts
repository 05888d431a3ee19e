import { InputError, messageOf } from '../../core/errors';
import { findById } from '../../core/find';
import { readLink, writeLink, type Link } from '../../lessons/link';
import { outputsNamed, resolve, type Made } from '../../lessons/script';
import { leaveAnyLesson } from '../lessons/lesson-state';
import { engine, refreshEngineState, useEngine } from '../state/engine';
import { openSample, openWith } from '../state/opening';
import { useMeasurements } from '../viewer/measurements';
import { restoreView } from '../viewer/saved-view';
import { setAddress } from './address';
import { perform, renamed } from './perform';

/** The datasets of a sample that are open, by their place in it. */
function openParts(sample: string): Record<string, string> {
  return Object.fromEntries(
    useEngine
      .getState()
      .datasets.flatMap(({ id, origin }) =>
        origin && 'sample' in origin && origin.sample === sample ? [[origin.index, id]] : [],
      ),
  );
}

/** Adds a sample and the results of the link's runs to what is open. */
async function openSampleLink({
  sample,
  runs = [],
  view,
}: Link & { sample: string }): Promise<void> {
  const { samples, methods } = useEngine.getState();
  findById(samples, sample, 'sample');
  for (const { method, params = {} } of runs) {
    await engine.checkParams(findById(methods, method, 'method').id, params);
  }
  await leaveAnyLesson();
  // A reload must not add the results again.
  setAddress(await writeLink({ sample }));
  if (!view && runs.length === 0) {
    return Object.keys(openParts(sample)).length > 0 ? undefined : openSample(sample);
  }

  const made: Made = {};
  await openWith(
    'Making the sample',
    async () => {
      made.sample = Object.fromEntries((await engine.addSample(sample)).entries());
      return [];
    },
    false,
  );
  await refreshEngineState();
  const refs = [
    ...runs.flatMap(({ inputs }) => Object.values(inputs)),
    ...(view?.layers ?? []).map(({ dataset }) => dataset),
  ];
  for (const run of runs) {
    const job = await perform(run, made, { requested: outputsNamed(run, refs) });
    if (job.state !== 'done') return;
    made[run.id] = job.outputs;
  }
  if (!view) return;
  const scene = renamed(view, (ref) => resolve(made, ref));
  restoreView({ scene, measurements: useMeasurements.getState().items });
}

/** Opens a sample or a lesson beside the work that is open, and closes none of that. */
export async function openLink(hash: string): Promise<void> {
  const link = await readLink(hash);
  try {
    if ('sample' in link) return await openSampleLink(link);
    const { openStep } = await import('../lessons/player');
    await openStep({ lesson: link.lesson, step: link.step }, link);
  } catch (error) {
    throw new InputError(`This link cannot be opened. ${messageOf(error)}`);
  }
}
