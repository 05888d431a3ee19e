import { create } from 'zustand';
import type { DataKind } from '../../core/data';
import type { MethodInfo } from '../../engine/catalogue';
import type { JobInfo, JobRequest } from '../../engine/job';
import type { Task } from '../../method/method';
import { datasetInfo, engine, useEngine } from '../state/engine';
import { attempt, dismissError, showError } from '../state/messages';
import { select } from '../state/selection';

/** What is set in a task's panel. Once it has outputs, every change recomputes them. */
export type Setup = Required<Pick<JobRequest, 'method' | 'inputs' | 'params' | 'outputs'>> &
  Pick<JobRequest, 'requested'>;

export const useTasks = create<{ task: Task; setups: Partial<Record<Task, Setup>> }>(() => ({
  task: 'reconstruct',
  setups: {},
}));

export const methodsOf = (task: Task): MethodInfo[] =>
  useEngine.getState().methods.filter((method) => method.task === task);

export const methodInfo = (id: string): MethodInfo =>
  useEngine.getState().methods.find((method) => method.id === id) as MethodInfo;

export function setupOf(task: Task, { setups } = useTasks.getState()): Setup {
  return setups[task] ?? { method: methodsOf(task)[0].id, inputs: {}, params: {}, outputs: {} };
}

export function changeSetup(task: Task, changes: Partial<Setup>): void {
  const setup = { ...setupOf(task), ...changes };
  useTasks.setState(({ setups }) => ({ setups: { ...setups, [task]: setup } }));
}

const pick = <T>(
  record: Record<string, T>,
  keep: (key: string, value: T) => unknown,
): Record<string, T> =>
  Object.fromEntries(Object.entries(record).filter(([key, value]) => keep(key, value)));

/** The request that a task's panel stands for: what its method takes, of the data that is open. */
export function requestOf(task: Task): Setup {
  const { method, inputs, params, outputs, requested } = setupOf(task);
  const info = methodInfo(method);
  return {
    method,
    requested,
    inputs: pick(inputs, (name, id) => name in info.inputs && datasetInfo(id)),
    params: pick(
      params,
      (key, value) => value !== undefined && info.params.some((p) => p.key === key),
    ),
    outputs: pick(outputs, (_, id) => datasetInfo(id)),
  };
}

export function runTask(task: Task): Promise<void> {
  dismissError();
  return attempt(() => engine.start(requestOf(task)));
}

/** Sets parameters, and recomputes the task's result if it has one. Refused values are put back. */
export async function setParams(task: Task, changes: Record<string, unknown>): Promise<void> {
  const { params } = setupOf(task);
  changeSetup(task, { params: { ...params, ...changes } });
  const request = requestOf(task);
  const { job } = useEngine.getState();
  if (
    Object.keys(request.outputs).length === 0 &&
    !(isActive(job) && job?.method === request.method)
  )
    return;
  try {
    await engine.adjust(request);
    dismissError();
  } catch (error) {
    changeSetup(task, { params });
    showError(error);
  }
}

export function setMethod(task: Task, method: string): void {
  changeSetup(task, { method, outputs: {} });
}

export function setInput(task: Task, name: string, dataset: string): void {
  changeSetup(task, { inputs: { ...setupOf(task).inputs, [name]: dataset }, outputs: {} });
}

/** The task that reconstructs each kind of raw data. */
const RECONSTRUCTING: Partial<Record<DataKind, Task>> = {
  scan: 'reconstruct',
  kspace: 'mri',
  emission: 'pet',
};

/** Raw data that has just been opened is reconstructed at once, with the default settings. */
export async function offerInputs(ids: string[]): Promise<void> {
  for (const { id, kind } of ids.flatMap((opened) => datasetInfo(opened) ?? [])) {
    const task = RECONSTRUCTING[kind];
    const method = task && methodsOf(task)[0];
    if (!method) continue;
    const [input] = Object.keys(method.inputs);
    useTasks.setState({ task });
    changeSetup(task, { method: method.id, inputs: { [input]: id }, params: {}, outputs: {} });
    return runTask(task);
  }
}

export const isActive = (job: JobInfo | undefined): boolean =>
  job?.state === 'running' || job?.state === 'paused';

/** Whether `job` is the one that `setup` describes, whatever its parameters are now. */
export const isJobOf = (setup: Setup, job: JobInfo): boolean =>
  job.method === setup.method &&
  Object.entries(job.inputs).every(([name, id]) => setup.inputs[name] === id);

// A job's new result becomes the selection, and the dataset that the next change overwrites.
useEngine.subscribe(({ job }, before) => {
  if (!job || job.background) return;
  if (job.error && (job.id !== before.job?.id || !before.job.error)) showError(job.error);
  const { task } = methodInfo(job.method);
  const setup = setupOf(task);
  const fresh = Object.entries(job.outputs).filter(
    ([name, id]) => before.job?.outputs[name] !== id && datasetInfo(id),
  );
  if (fresh.length === 0 || !isJobOf(setup, job)) return;
  changeSetup(task, { outputs: job.outputs });
  const [main] = Object.values(job.outputs);
  if (fresh.some(([, id]) => id === main)) select(main);
});
