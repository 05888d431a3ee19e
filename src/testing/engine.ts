import { afterAll } from 'vitest';
import { openDawnDevice } from '../cli/dawn';
import { Engine } from '../engine/engine';

const devices = [];
afterAll(() => devices.forEach((device) => device.handle.destroy()));

/** An engine on a new device. `{ minimal: true }` gives the default limits and no features. */
export async function testEngine(options = {}, methods = undefined) {
  const device = await openDawnDevice(options);
  if (!device) throw new Error('No WebGPU adapter. Run "npm run setup" to install Chromium.');
  devices.push(device);
  return new Engine(device, methods);
}

/** Runs a method on host data. Returns the job, and each output, in host memory, under its name. */
export async function runMethod(engine, method, inputs, params = {}) {
  const ids = Object.fromEntries(
    Object.entries(inputs).map(([name, data]) => [
      name,
      engine.datasets.add({ name, data, notes: [] }),
    ]),
  );
  const job = await engine.run({ method, inputs: ids, params });
  const outputs = {};
  for (const [name, id] of Object.entries(job.outputs))
    outputs[name] = await engine.datasets.data(id);
  for (const id of Object.values({ ...ids })) await engine.remove(id);
  for (const id of Object.values(job.outputs)) await engine.remove(id);
  return { job, ...outputs };
}
