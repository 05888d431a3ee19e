import type { Scan, ScanGeometry } from '../../core/scan';
import type { Gpu } from '../../gpu/gpu';
import type { GpuVolume } from '../../gpu/volume';
import type { Step } from '../../method/method';
import type { Stages } from '../../method/stages';
import { LineIntegrals } from '../line-integrals';
import type { CorrectionParams } from './params';

export interface PreparedScan extends Required<
  Pick<Step, 'notes' | 'chosen' | 'spans' | 'report'>
> {
  lines: LineIntegrals;
  /** The geometry of `lines`. */
  geometry: ScanGeometry;
  /** Corrects the finished volume in place, and returns the method's last step. */
  finish(image: GpuVolume): Promise<Step>;
}

/** A scan's corrected line integrals, which are kept for the next run with the same corrections. */
export async function prepareScan(
  _gpu: Gpu,
  scan: Scan,
  params: CorrectionParams,
  stages: Stages,
): Promise<PreparedScan> {
  const statedColumn = scan.geometry.centreColumn;
  const centreColumn = params.centreColumn ?? statedColumn;
  const geometry = { ...scan.geometry, centreColumn };
  const lines = await stages.get('line integrals', scan, {}, (scope) =>
    LineIntegrals.create(scope, scan),
  );
  const views = scan.views.length;
  return {
    lines,
    geometry,
    notes: lines.notes,
    chosen: { centreColumn },
    spans: { centreColumn: [statedColumn - 10, statedColumn + 10] },
    report: { geometry: { ...geometry, views, airIntensity: lines.air || undefined } },
    finish: async (image) => ({ outputs: { image }, progress: 1 }),
  };
}
