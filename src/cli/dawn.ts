import { Device, type DeviceOptions } from '../gpu/device';

// Dawn shuts down when this object is collected, so it is kept for the life of the process.
let api: GPU | undefined;

/** A device through Dawn, if this process can see an adapter. */
export async function openDawnDevice(options?: DeviceOptions): Promise<Device | undefined> {
  const { create, globals } = await import('webgpu');
  Object.assign(globalThis, globals);
  api ??= create([]);
  const device = await Device.open(api, options);
  // Dawn waits by polling through setImmediate, which takes a whole core from a software GPU.
  if (device?.info.software) Object.assign(globalThis, { setImmediate: setTimeout });
  return device;
}
