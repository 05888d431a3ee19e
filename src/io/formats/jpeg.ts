import { plainGrid } from '../../core/grid';
import type { Volume } from '../../core/volume';
import { pictureVolume } from '../channels';
import { decodeJpeg } from '../codecs/jpeg';
import type { Source } from '../files';

export async function readJpeg({ blob }: Source): Promise<Volume> {
  const { width, height, samples } = await decodeJpeg(new Uint8Array(await blob.arrayBuffer()));
  return pictureVolume(plainGrid([width, height, 1]), samples);
}
