import { expose } from 'comlink';
import { messageOf } from '../core/errors';
import { Device, type AdapterSummary } from '../gpu/device';
import { filesApi, type FilesApi } from './api/files';
import { jobsApi, type JobsApi } from './api/jobs';
import { labelsApi, type LabelsApi } from './api/labels';
import { qualityApi, type QualityApi } from './api/quality';
import { registrationApi, type RegistrationApi } from './api/registration';
import { viewApi, type ViewApi } from './api/view';
import { workspaceApi, type WorkspaceApi } from './api/workspace';
import { Engine } from './engine';

export type EngineApi = JobsApi &
  FilesApi &
  ViewApi &
  LabelsApi &
  QualityApi &
  RegistrationApi &
  WorkspaceApi;

/** The worker's first message. After an adapter, it answers calls to `EngineApi`. */
export type Greeting = { adapter: AdapterSummary } | { failure: string };

/** A browser does not tell how much GPU memory there is; a laptop can spare about this much. */
const BUDGET_BYTES = 4 * 2 ** 30;

async function start(): Promise<Greeting> {
  if (!navigator.gpu) return { failure: 'This browser does not offer WebGPU here.' };
  const device = await Device.open(navigator.gpu, { interactive: true, budgetBytes: BUDGET_BYTES });
  if (!device) return { failure: 'This browser has WebGPU, but found no GPU that it can use.' };
  const engine = new Engine(device);
  const api: EngineApi = {
    ...jobsApi(engine),
    ...filesApi(engine),
    ...labelsApi(engine),
    ...qualityApi(engine),
    ...registrationApi(engine),
    ...workspaceApi(engine),
    ...(await viewApi(engine)),
  };
  expose(api);
  return { adapter: device.info };
}

void start()
  .catch((error: unknown): Greeting => ({ failure: messageOf(error) }))
  .then((greeting) => postMessage(greeting));
