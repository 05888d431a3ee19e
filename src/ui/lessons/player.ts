// Takes the workbench to a step of a lesson, and back to the work that it had before.

import { InputError } from '../../core/errors';
import { findById } from '../../core/find';
import type { JobInfo } from '../../engine/job-info';
import { refsShown, type Step } from '../../lessons/lesson';
import { LESSONS } from '../../lessons/lessons';
import { affectedBy, outputsNamed, resolve, type Params, type Run } from '../../lessons/script';
import type { Scene } from '../../render/scene';
import { perform, renamed } from '../links/perform';
import { useHistory } from '../methods/history';
import { isJobOf, methodInfo, setupOf, useTasks } from '../methods/setup';
import { datasetInfo, engine, refreshEngineState, useEngine } from '../state/engine';
import { dismissError } from '../state/messages';
import { useMeasurements } from '../viewer/measurements';
import { restoreView } from '../viewer/saved-view';
import { useScene } from '../viewer/view-state';
import { checkPageState, savePageState } from '../workspace/page-state';
import { useLesson } from './lesson-state';
import { showStep } from './step-view';
import { inTurn } from './turns';

const SLIDER_GRACE_MS = 400;

export interface Place {
  lesson: string;
  step: number;
}

export function stepAt({ lesson, step }: Place): Step {
  const { title, steps } = findById(LESSONS, lesson, 'lesson');
  if (step > steps.length) {
    throw new InputError(`“${title}” has ${steps.length} steps, so there is no step ${step}.`);
  }
  return steps[step - 1];
}

export const paramsOf = (run: Run, { params } = useLesson.getState()): Params =>
  params[run.id] ?? run.params ?? {};

/** Closes what the lesson has made, but for the `kept` sources. */
async function closeMade(kept: string[] = []): Promise<void> {
  const sources = Object.entries(useLesson.getState().made);
  useLesson.setState({ made: Object.fromEntries(sources.filter(([id]) => kept.includes(id))) });
  const owned = sources.flatMap(([id, outputs]) =>
    kept.includes(id) ? [] : Object.values(outputs),
  );
  for (const id of owned.filter(datasetInfo)) await engine.remove(id);
  await refreshEngineState();
}

/** Runs a job, and shows its outputs from the moment that they exist. */
async function compute(step: Step, run: Run, signal: AbortSignal): Promise<JobInfo> {
  function adopt({ outputs }: JobInfo): void {
    const { made } = useLesson.getState();
    const open = Object.fromEntries(Object.entries(outputs).filter(([, id]) => datasetInfo(id)));
    if (Object.entries(open).every(([name, id]) => made[run.id]?.[name] === id)) return;
    useLesson.setState({ made: { ...made, [run.id]: open } });
    showStep(step, useLesson.getState().made);
  }
  const { task } = methodInfo(run.method);
  const formerJob = useEngine.getState().job?.id ?? 0;
  const stopWatching = useEngine.subscribe(({ job }) => {
    if (job && job.id > formerJob && job.method === run.method && isJobOf(setupOf(task), job))
      adopt(job);
  });
  const cancel = (): void => void engine.command('cancel');
  signal.addEventListener('abort', cancel);
  try {
    const { made } = useLesson.getState();
    const job = await perform(run, made, {
      requested: outputsNamed(run, refsShown(step)),
      revising: run.id in made,
      focusMm: useScene.getState().crosshairMm,
    });
    adopt(job);
    return job;
  } finally {
    stopWatching();
    signal.removeEventListener('abort', cancel);
  }
}

/** Does the runs that are still to do. */
async function catchUp(signal: AbortSignal): Promise<void> {
  const { place, params } = useLesson.getState();
  if (!place) return;
  const step = stepAt(place);
  const toDo = step.runs.filter(({ id }) => !(id in useLesson.getState().done));
  for (const run of toDo) {
    if (signal.aborted || useLesson.getState().place !== place) return;
    const wanted = { ...run, params: params[run.id] ?? run.params };
    const { state, chosen, report } = await compute(step, wanted, signal);
    if (state !== 'done') return;
    if (useLesson.getState().params !== params) continue;
    useLesson.setState(({ done }) => ({ done: { ...done, [run.id]: { chosen, report } } }));
  }
}

/** Opens a step. Nothing changes if it, or one of `params`, is refused. */
export async function openStep(
  place: Place,
  { params = {}, view }: { params?: Record<string, Params>; view?: Scene } = {},
): Promise<void> {
  const step = stepAt(place);
  for (const [id, own] of Object.entries(params)) {
    await engine.checkParams(findById(step.runs, id, 'run').method, own);
  }
  return inTurn(async (signal) => {
    if (signal.aborted) return;
    dismissError();
    const { before = savePageState(), sample, made } = useLesson.getState();
    const hasSample =
      sample === step.sample && Object.values(made.sample ?? ['']).every(datasetInfo);
    useLesson.setState({ place, before, params, done: {}, sample: step.sample });
    if (!sample) await engine.command('cancel');
    useMeasurements.setState({ items: [] });
    showStep(step, {});
    await closeMade(hasSample ? ['sample'] : []);
    if (!hasSample) {
      const ids = await engine.addSample(step.sample);
      await refreshEngineState();
      useLesson.setState({ made: { sample: Object.fromEntries(ids.entries()) } });
    }
    showStep(step, useLesson.getState().made);
    await catchUp(signal);
    if (!view || signal.aborted) return;
    const scene = renamed(view, (ref) => resolve(useLesson.getState().made, ref));
    restoreView({ scene, measurements: [] });
  });
}

/** Gives runs new parameters, and computes all that follows from them. */
function changeRuns(step: Step, changed: Record<string, Params>): Promise<void> {
  const stale = affectedBy(step.runs, Object.keys(changed));
  useLesson.setState(({ params, done }) => ({
    params: { ...params, ...changed },
    done: Object.fromEntries(Object.entries(done).filter(([id]) => !stale.includes(id))),
  }));
  return inTurn(catchUp, SLIDER_GRACE_MS);
}

/** Sets one parameter of several runs. Nothing changes if one of them refuses it. */
export async function turnKnob(
  step: Step,
  runs: Run[],
  key: string,
  value: unknown,
): Promise<void> {
  const changed = Object.fromEntries(
    runs.map((run) => [run.id, { ...paramsOf(run), [key]: value }]),
  );
  for (const { id, method } of runs) await engine.checkParams(method, changed[id]);
  dismissError();
  const { made } = useLesson.getState();
  const { layers, scan } = useScene.getState();
  if (scan || layers[0]?.dataset !== resolve(made, step.panels[0].show)) showStep(step, made);
  await changeRuns(step, changed);
}

/** Makes a change in a task's own panel a change to the run that it shows. Returns its undoing. */
export function followPanels(step: Step): () => void {
  return useTasks.subscribe((now, before) => {
    for (const run of step.runs) {
      const { task } = methodInfo(run.method);
      const [setup, former] = [setupOf(task, now), setupOf(task, before)];
      const [main] = Object.values(setup.outputs);
      const isShown = main && main === resolve(useLesson.getState().made, run.id);
      // A run that is set up gets new inputs; an edit leaves them.
      const edited = setup.params !== former.params && setup.inputs === former.inputs;
      if (isShown && edited && setup.method === run.method) {
        void changeRuns(step, { [run.id]: setup.params });
      }
    }
  });
}

/** Closes the lesson's data, and puts the page back as it was. */
export function leaveLesson(): Promise<void> {
  return inTurn(async () => {
    const { before } = useLesson.getState();
    // An open Segment tab would take the restored view for a new image to segment.
    useTasks.setState({ task: 'reconstruct' });
    await closeMade();
    useLesson.setState(useLesson.getInitialState(), true);
    useHistory.setState({}, true);
    if (before) checkPageState(before)();
  });
}
