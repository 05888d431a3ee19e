import { InvalidArgumentError } from 'commander';
import type { Opened } from '../core/data';
import { InputError, messageOf } from '../core/errors';
import { findById } from '../core/find';
import type { Volume } from '../core/volume';
import { METHODS } from '../engine/catalogue';
import { Engine } from '../engine/engine';
import type { JobInfo } from '../engine/job-info';
import { follow, type OpenFile } from '../engine/recipe/follow';
import type { Computation } from '../engine/recipe/recipe';
import type { Device } from '../gpu/device';
import { joinSlabs, type Joined } from '../io/join';
import { openDawnDevice } from './dawn';

export function parseGpus(text: string): string[] {
  const names = text.split(',').map((name) => name.trim());
  // A count or an index would match a digit in some name.
  if (names.some((name) => /^\d?\d?$/.test(name))) {
    throw new InvalidArgumentError('Give a part of each GPU’s name, as in "RTX 4090,Radeon".');
  }
  return names;
}

async function openNamed(name: string, budgetBytes: number): Promise<Device> {
  try {
    return (await openDawnDevice({ budgetBytes }, name)) as Device;
  } catch (error) {
    const known = [...messageOf(error).matchAll(/name: '(.*)'/g)].map(([, found]) => `"${found}"`);
    if (known.length === 0) throw error;
    throw new InputError(`--gpus: no GPU has "${name}" in its name. Found: ${known.join(', ')}`);
  }
}

/** Gives `work` an engine for each name, with the budget of `best`; or with no names, `best`. */
export async function withNamedEngines(
  best: Engine,
  names: readonly string[] = [],
  work: (engines: Engine[]) => Promise<void>,
): Promise<void> {
  const engines: Engine[] = [];
  try {
    for (const name of names) {
      engines.push(new Engine(await openNamed(name, best.gpu.device.budgetBytes)));
    }
    await work(engines.length > 0 ? engines : [best]);
  } finally {
    for (const { job } of engines) job?.cancel();
    await Promise.all(engines.map(({ job }) => job?.ended));
    for (const { gpu } of engines) gpu.device.handle.destroy();
  }
}

/** Reconstructs a slab on each engine at once. The job stands for them all. */
export async function spreadOver(
  engines: readonly Engine[],
  work: Computation,
  openFile: OpenFile,
): Promise<{ job: JobInfo; joined: Joined }> {
  if (!('slab' in findById(METHODS, work.method, 'method').params.shape)) {
    throw new InputError(`--gpus: ${work.method} runs on one GPU; only CT can be shared.`);
  }
  const opened = new Map<string, Promise<Opened[]>>();
  const openOnce: OpenFile = (input) => {
    const key = JSON.stringify(input);
    if (!opened.has(key)) opened.set(key, openFile(input));
    return opened.get(key) as Promise<Opened[]>;
  };
  // The cuts between finer slabs include those between the coarser ones.
  const { slab } = engines[0].checkParams(work.method, work.params);
  const [part, parts] = String(slab ?? '1/1')
    .split('/')
    .map(Number);
  const results = await Promise.all(
    engines.map(async (engine, index) => {
      const own = `${(part - 1) * engines.length + index + 1}/${parts * engines.length}`;
      const params = { ...work.params, slab: own };
      const job = await follow(engine, { ...work, params }, ['image'], openOnce);
      const image = (await engine.datasets.data(job.outputs.image)) as Volume;
      return { job, name: `slab ${own}`, load: async () => image };
    }),
  );
  const { job } = results[0];
  const seconds = Math.max(...results.map((result) => result.job.seconds));
  return {
    job: { ...job, params: { ...job.params, slab }, seconds },
    joined: await joinSlabs(results),
  };
}
