import { InputError } from '../../core/errors';
import type { Grid } from '../../core/grid';
import { info } from '../../core/note';
import { norm, vec3 } from '../../core/vec';
import { makeVolume, type Label, type Volume } from '../../core/volume';
import type { ReadOptions } from '../importer';
import type { Attributes } from './attributes';
import { areaVector, fillStructure, gridAround, liesInSlices, reachInSlices } from './contours';
import type { Contour } from './contours';
import { identityOf } from './image';
import { LabelCanvas, spareColour } from './label-canvas';

interface Structure extends Label {
  contours: Contour[];
  areaMm2: number;
}

function contoursOf(drawing: Attributes | undefined): Contour[] {
  return (drawing?.items('ContourSequence') ?? [])
    .filter((contour) => contour.text('ContourGeometricType')?.startsWith('CLOSED'))
    .map((contour) => contour.numbers('ContourData'))
    .filter((data) => data.length >= 9 && data.length % 3 === 0)
    .map((data) =>
      Array.from({ length: data.length / 3 }, (_, i) => vec3((axis) => data[3 * i + axis])),
    );
}

function structuresOf(top: Attributes): Structure[] {
  const drawings = top.items('ROIContourSequence');
  return top.items('StructureSetROISequence').map((region, index) => {
    const number = region.number('ROINumber');
    const drawing = drawings.find((item) => item.number('ReferencedROINumber') === number);
    const colour = drawing?.numbers('ROIDisplayColor') ?? [];
    const contours = contoursOf(drawing);
    return {
      value: index + 1,
      name: region.text('ROIName') ?? `Structure ${index + 1}`,
      colour: colour.length === 3 ? vec3((channel) => colour[channel]) : spareColour(index),
      contours,
      areaMm2: contours.reduce((sum, contour) => sum + norm(areaVector(contour)), 0),
    };
  });
}

/** The frame of reference and the series that a structure set was drawn in. */
export function drawnOn(top: Attributes): { frame?: string; series?: string } {
  const frame = top.item('ReferencedFrameOfReferenceSequence');
  const series = frame?.item('RTReferencedStudySequence')?.item('RTReferencedSeriesSequence');
  return {
    frame:
      frame?.text('FrameOfReferenceUID') ??
      top.item('StructureSetROISequence')?.text('ReferencedFrameOfReferenceUID'),
    series: series?.text('SeriesInstanceUID'),
  };
}

/** Paints large structures first, so that the small ones within them stay whole. */
function painted(structures: Structure[], grid: Grid): LabelCanvas {
  const canvas = new LabelCanvas(grid, structures);
  const reach = reachInSlices(
    structures.flatMap(({ contours }) => contours),
    grid,
  );
  for (const { contours, value } of structures.toSorted((a, b) => b.areaMm2 - a.areaMm2)) {
    fillStructure(contours, grid, reach, (voxel) => canvas.paint(voxel, value));
  }
  return canvas;
}

async function choose(structures: Structure[], { ask }: ReadOptions): Promise<Structure[]> {
  if (structures.length === 1) return structures;
  const chosen = await ask?.({
    kind: 'choice',
    subject: 'structure',
    title: 'Choose structures',
    help: 'They become one label map. Where they overlap, the smaller one is kept.',
    several: true,
    choices: structures.map(({ name, contours }) => ({
      title: name,
      details: [`${contours.length} contours`],
      suggested: true,
    })),
  });
  return chosen?.map((index) => structures[index]) ?? structures;
}

/** Reads an RT structure set as a label map, on the first of `imageGrids` that it can lie on. */
export async function readStructures(
  top: Attributes,
  imageGrids: readonly Grid[],
  options: ReadOptions,
): Promise<Volume> {
  const listed = structuresOf(top);
  const closed = listed.filter(({ areaMm2 }) => areaMm2 > 0);
  if (closed.length === 0) throw new InputError('this structure set has no closed contours');
  const all = closed.flatMap(({ contours }) => contours);
  const imageGrid = imageGrids.find((grid) => liesInSlices(all, grid));
  const grid = imageGrid ?? gridAround(all);
  if (!liesInSlices(all, grid)) throw new InputError('its contours do not lie in parallel planes');

  const structures = await choose(closed, options);
  const canvas = painted(structures, grid);
  const notes = canvas.notes();
  const empty = listed.filter((structure) => !closed.includes(structure)).map(({ name }) => name);
  if (empty.length > 0)
    notes.push(info(`With no closed contour, and left out: ${empty.join(', ')}.`));
  if (!imageGrid) {
    notes.push(info('The image that it was drawn on is not here, so its pixels are 1 mm wide.'));
  }
  for (const note of notes) options.onNote?.(note);
  const { frame } = drawnOn(top);
  return makeVolume(grid, canvas.data, {
    content: 'labels',
    labels: structures.map(({ value, name, colour }) => ({ value, name, colour })),
    dicom: { ...identityOf(top), ...(frame && { FrameOfReferenceUID: frame }) },
  });
}
