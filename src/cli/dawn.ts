import { Device, type DeviceOptions } from '../gpu/device';

// Dawn shuts down when such an object is collected, so they are kept for the life of the process.
const apis = new Map<string, GPU>();

/** A device through Dawn, if this process can see an adapter: the best, or the first with `name` in its own. */
export async function openDawnDevice(
  options?: DeviceOptions,
  name = '',
): Promise<Device | undefined> {
  const { create, globals } = await import('webgpu');
  Object.assign(globalThis, globals);
  const api = apis.get(name) ?? create(name ? [`adapter=${name}`] : []);
  apis.set(name, api);
  const device = await Device.open(api, options);
  // Dawn waits by polling through setImmediate, which takes a whole core from a software GPU.
  if (device?.info.software) {
    Object.assign(globalThis, {
      setImmediate: (work: () => void, ...given: []) => setTimeout(work, 0, ...given),
      clearImmediate: clearTimeout,
    });
  }
  return device;
}
