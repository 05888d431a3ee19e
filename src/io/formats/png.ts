import { convertIndexedToRgb, decode } from 'fast-png';
import { plainGrid } from '../../core/grid';
import type { Samples } from '../../core/samples';
import { makeVolume, type Volume } from '../../core/volume';
import type { Source } from '../files';

export async function readPng({ blob }: Source): Promise<Volume> {
  const png = decode(await blob.arrayBuffer(), { checkCrc: true });
  const data = (png.palette ? convertIndexedToRgb(png) : png.data) as Samples;
  const components = data.length / (png.width * png.height);
  return makeVolume(plainGrid([png.width, png.height, 1]), data, { components });
}
