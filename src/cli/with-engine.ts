import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { InputError } from '../core/errors';
import { Engine } from '../engine/engine';
import type { DeviceOptions } from '../gpu/device';
import { softwareGpuEnvironment } from './chromium';
import { openDawnDevice } from './dawn';

/** Runs this same command again on SwiftShader, whose libraries must be named before a process starts. */
async function restartOnSoftware(): Promise<void> {
  const environment = softwareGpuEnvironment();
  if (!environment || process.env.TOMOLUX_RESTARTED) {
    throw new InputError(
      'No GPU was found. Install a Vulkan driver, or Chromium for its software GPU ' +
        '(the CHROMIUM environment variable can name it).',
    );
  }
  console.error(`No GPU was found; using SwiftShader from ${environment.VK_ICD_FILENAMES}.`);
  const child = spawn(process.execPath, [...process.execArgv, ...process.argv.slice(1)], {
    env: { ...process.env, ...environment, TOMOLUX_RESTARTED: '1' },
    stdio: 'inherit',
  });
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => child.kill(signal));
  const [code] = await once(child, 'exit');
  process.exitCode = code ?? 1;
}

/** Gives `work` an engine. Call it before anything is read or written: the command may restart. */
export async function withEngine(
  options: DeviceOptions,
  work: (engine: Engine) => Promise<void>,
): Promise<void> {
  const device = await openDawnDevice(options);
  if (!device) return restartOnSoftware();
  if (device.info.software) console.error('Running on a software GPU: the same results, slowly.');
  try {
    await work(new Engine(device));
  } finally {
    device.handle.destroy();
  }
}
