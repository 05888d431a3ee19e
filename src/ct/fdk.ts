import { z } from 'zod';
import { voxelCount } from '../core/grid';
import { createGpuVolume } from '../gpu/volume';
import { defineMethod } from '../method/method';
import { choice, quantity } from '../method/params';
import { createBackprojector } from './backproject';
import { fieldGeometry, widened } from './corrections/field-of-view';
import { correctionParams } from './corrections/params';
import { prepareScan } from './corrections/prepare';
import { choosePadding, createPadder } from './corrections/truncation';
import { checkFdkTrajectory } from './fdk-trajectory';
import { rowsSeen, uprightGeometry } from './geometry';
import { gridParams, outputGrid } from './output-grid';
import { createRampFilter, paddedGeometry } from './ramp-filter';
import { rayWeights } from './ray-weights';
import { redundancyOf } from './redundancy';
import { createUnroller } from './unroll';

const params = z.strictObject({
  filter: choice({
    label: 'Filter',
    help: 'Ram-Lak is the sharpest and noisiest; each one after it is smoother.',
    options: {
      'ram-lak': 'Ram-Lak',
      'shepp-logan': 'Shepp-Logan',
      cosine: 'Cosine',
      hamming: 'Hamming',
      hann: 'Hann',
    },
    initial: 'ram-lak',
  }),
  cutoff: quantity({
    label: 'Cut-off',
    help: 'Finer detail than this is removed, and its noise with it.',
    unit: '× Nyquist',
    min: 0.05,
    max: 1,
    initial: 1,
  }),
  ...correctionParams,
  ...gridParams,
  shortScan: choice({
    label: 'Short-scan weights',
    help: 'Shares the weight of rays that an arc under 360° measures twice.',
    options: { auto: 'When the arc calls for them', off: 'Off' },
    initial: 'auto',
    advanced: true,
  }),
  halfFan: choice({
    label: 'Half-fan weights',
    help: 'Over a full turn, gives the far side of an offset detector the weight of both sides.',
    options: { auto: 'When the offset calls for them', off: 'Off' },
    initial: 'auto',
    advanced: true,
  }),
  truncation: choice({
    label: 'Truncation padding',
    help: 'Extends the views of an object that is wider than the detector, against a bright rim.',
    options: { auto: 'When the edges are shaded', on: 'On', off: 'Off' },
    initial: 'auto',
    advanced: true,
  }),
});

/** Feldkamp, Davis and Kress. For one row of a fan or parallel beam it is filtered backprojection. */
export const fdk = defineMethod({
  id: 'fdk',
  task: 'reconstruct',
  title: 'FDK',
  summary: 'Filtered backprojection: one fast pass, for scans with many views.',
  inputs: { scan: 'scan' },
  params,
  async *run(gpu, { scan }, params, { stages }) {
    const pathNotes = checkFdkTrajectory(scan.geometry);
    const prepared = await prepareScan(gpu, scan, params, stages);
    const { lines, geometry, shaded } = prepared;
    const upright = uprightGeometry(geometry);
    const redundancy = redundancyOf(upright, shaded, params);
    const cut = { auto: shaded, on: [true, true], off: [false, false] }[params.truncation];
    const padding = choosePadding(upright, cut, redundancy.weights === 'half-fan');
    const wide = widened(upright, padding.columns);
    const { grid, chosen, spans, notes } = outputGrid(fieldGeometry(geometry), params);
    const image = createGpuVolume(gpu, grid, { unit: '/mm', modality: 'CT' });

    const unroll = await createUnroller(gpu, geometry, lines.chunkViews);
    const pad = await createPadder(gpu, upright, padding, lines.chunkViews);
    const weights = await rayWeights(gpu, upright, padding.columns, redundancy);
    const filter = await createRampFilter(gpu, wide, params, weights, lines.chunkViews);
    const backproject = await createBackprojector(gpu, paddedGeometry(wide), grid);
    const views = scan.views.length;
    yield {
      outputs: { image },
      progress: 0,
      notes: [...pathNotes, ...prepared.notes, ...redundancy.notes, ...padding.notes, ...notes],
      chosen: { ...chosen, ...prepared.chosen },
      spans: { ...spans, ...prepared.spans },
      report: { ...prepared.report, weights: redundancy.weights },
    };

    const rows = rowsSeen(upright, grid);
    const cost = voxelCount(grid) + 10 * wide.columns * (rows[1] - rows[0] + 1);
    for (const { first, count } of gpu.batches({ kind: 'fdk', items: views, cost })) {
      for (const batch of lines.batches(first, count)) {
        backproject(filter(pad(unroll(batch)), rows), image.texture);
      }
      yield { progress: (first + count) / views };
    }
    yield await prepared.finish(image);
  },
});
