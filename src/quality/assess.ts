import { InputError } from '../core/errors';
import { edgeMtf, type Mtf } from './mtf';
import { noiseSpectrum } from './noise-spectrum';
import { statisticsOf, type Curve, type Patch } from './patch';

export type RegionRole = 'background' | 'signal' | 'edge';

/** The figures that the given regions allow. */
export interface Assessment {
  /** The standard deviation of the background. */
  noise?: number;
  /** The difference between the means of signal and background, over the noise. */
  contrastToNoise?: number;
  spectrum?: Curve;
  mtf?: Mtf;
  /** Why figures are missing. */
  faults: string[];
}

export async function assess(
  patchOf: (role: RegionRole) => Promise<Patch | undefined>,
): Promise<Assessment> {
  const faults: string[] = [];
  async function measure<T>(role: RegionRole, figure: (patch: Patch) => T): Promise<T | undefined> {
    try {
      const patch = await patchOf(role);
      return patch && figure(patch);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      faults.push(error.message);
      return undefined;
    }
  }

  const background = await measure('background', statisticsOf);
  const signal = await measure('signal', statisticsOf);
  return {
    noise: background?.deviation,
    contrastToNoise:
      background && signal && Math.abs(signal.mean - background.mean) / background.deviation,
    spectrum: background && (await measure('background', noiseSpectrum)),
    mtf: await measure('edge', edgeMtf),
    faults,
  };
}
