import { proxy } from 'comlink';
import { messageOf } from '../../core/errors';
import type { EngineState } from '../../engine/engine';
import { provenanceOf } from '../../engine/provenance';
import type { Records } from '../../engine/workspace/backup';
import { packHeader } from '../../engine/workspace/workspace';
import { isActive, methodInfo } from '../methods/setup';
import { checkPageState, savePageState } from '../workspace/page-state';
import { openConnection, type Connection } from './connection';
import { attach, detach, useEngine } from './engine';
import { showError, useMessages } from './messages';
import { useOpening } from './opening';

/** An engine that stops more often than this would go on stopping. */
const MOST_FAULTS = 3;
const FAULT_WINDOW_MS = 20_000;
/** How long a stopped engine gets to hand over what it still holds. */
const SALVAGE_MS = 30_000;

let records: Records = new Map();
let faultTimes: number[] = [];
let isAbandoned = false;

const list = (names: string[]): string => new Intl.ListFormat('en-GB').format(new Set(names));

/** What the user must do again, given the engine's state at the fault. */
function advice({ job, datasets }: EngineState, wasOpening: boolean): string {
  const now = new Map(useEngine.getState().datasets.map((info) => [info.id, info]));
  const lost = datasets.filter(
    ({ id, origin }) =>
      !now.has(id) || JSON.stringify(now.get(id)?.origin) !== JSON.stringify(origin),
  );
  const jobs = [
    ...(job && isActive(job) ? [job.method] : []),
    ...lost.flatMap(({ origin }) => provenanceOf(origin)?.method ?? []),
  ].map((method) => methodInfo(method).title);
  const others = lost.filter(({ origin }) => !provenanceOf(origin)).map(({ name }) => name);
  return [
    others.length > 0
      ? `The latest state of ${list(others)} could not be brought back.`
      : 'Your work is back.',
    jobs.length > 0 && `Run ${list(jobs)} again.`,
    wasOpening && 'Open again what was being opened.',
  ]
    .filter(Boolean)
    .join(' ');
}

async function start(): Promise<void> {
  const connection = await openConnection();
  const { remote, fault } = connection;
  const failed = fault.then((cause) => Promise.reject(new Error(`${cause}.`)));
  await Promise.race([remote.restore(records).then(() => attach(connection)), failed]);
  void remote.onBackup(proxy((latest: Records) => void (records = latest)));
  void fault.then((cause) => recover(connection, cause));
}

async function recover({ remote, gone, close }: Connection, cause: string): Promise<void> {
  const before = useEngine.getState();
  const wasOpening = useOpening.getState().label !== undefined;
  faultTimes = [...faultTimes.filter((time) => Date.now() - time < FAULT_WINDOW_MS), Date.now()];
  detach();
  showError(`${cause}, and is restarting…`);
  const late = new Promise<void>((resolve) => setTimeout(resolve, SALVAGE_MS));
  records = (await Promise.race([remote.backUp(), gone, late]).catch(() => undefined)) ?? records;
  close();
  try {
    if (faultTimes.length > MOST_FAULTS) throw new Error('It keeps stopping.');
    await start();
    // Takes what did not come back out of the views.
    checkPageState(savePageState())();
    showError(`${cause}, and has restarted. ${advice(before, wasOpening)}`);
  } catch (error) {
    isAbandoned = true;
    const message =
      `${cause}, and cannot restart. ${messageOf(error)} ` +
      'Save the workspace, which still works, and then reload the page.';
    // Nothing else works now, so the message stays.
    useMessages.subscribe((shown) => shown.error ?? showError(message));
    showError(message);
  }
}

/** Starts the engine, and again whenever it stops. Returns the reason if it cannot start. */
export const connect = (): Promise<string | undefined> => start().then(() => undefined, messageOf);

/** The workspace from the last backup, if there is no engine left to make one. */
export async function rescuedWorkspace(): Promise<Blob | undefined> {
  if (!isAbandoned) return undefined;
  return new Blob([await packHeader(savePageState(), records.size), ...records.values()]);
}
