import { ctMethods } from '../ct/methods';
import type { Method } from '../method/method';
import { describeParams, type Param } from '../method/params';
import { mriMethods } from '../mri/methods';
import { petMethods } from '../pet/methods';
import { ctSamples } from '../phantoms/ct-samples';
import { mriSamples } from '../phantoms/mri-samples';
import { petSamples } from '../phantoms/pet-samples';
import { registrationSamples } from '../phantoms/registration-samples';
import type { Sample } from '../phantoms/sample';
import { segmentationSamples } from '../phantoms/segmentation-samples';
import { registrationMethods } from '../registration/methods';
import { segmentationMethods } from '../segmentation/methods';

/** The first method of each task is its default. */
export const METHODS: readonly Method[] = [
  ...ctMethods,
  ...mriMethods,
  ...petMethods,
  ...registrationMethods,
  ...segmentationMethods,
];

export const SAMPLES: readonly Sample[] = [
  ...ctSamples,
  ...mriSamples,
  ...petSamples,
  ...registrationSamples,
  ...segmentationSamples,
];

/** A method as plain data, for the page. */
export type MethodInfo = Omit<Method, 'params' | 'memory' | 'run'> & { params: Param[] };

export function describeMethod(method: Method): MethodInfo {
  const entries = Object.entries(method).filter(([, value]) => typeof value !== 'function');
  return { ...Object.fromEntries(entries), params: describeParams(method.params) } as MethodInfo;
}
