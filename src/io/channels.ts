import { voxelCount, type Grid } from '../core/grid';
import type { Samples } from '../core/samples';
import { makeVolume, type ImageHeader, type Volume } from '../core/volume';
import { permuteAxes, withComponents } from './arrays';

function isGrey(rgb: Samples): boolean {
  for (let at = 0; at < rgb.length; at += 3) {
    if (rgb[at] !== rgb[at + 1] || rgb[at] !== rgb[at + 2]) return false;
  }
  return true;
}

/** A picture without its alpha channel. One that was saved as RGB but is grey becomes grey. */
export function pictureVolume(
  grid: Grid,
  data: Samples,
  header: Partial<ImageHeader> = {},
): Volume {
  const channels = data.length / voxelCount(grid) / (header.frames ?? 1);
  const rgb = channels >= 3 ? withComponents(data, channels, 3) : undefined;
  if (rgb && !isGrey(rgb)) {
    return makeVolume(grid, rgb, { ...header, content: 'colour', components: 3 });
  }
  return makeVolume(grid, withComponents(data, channels, 1), header);
}

function guessContent(grid: Grid, data: Samples, channels: number): ImageHeader['content'] {
  if (data instanceof Uint8Array && (channels === 3 || channels === 4)) return 'colour';
  return channels === 3 || (channels === 2 && grid.size[2] === 1) ? 'vectors' : 'intensity';
}

/**
 * A volume from `channels` interleaved values for each voxel. Colour and vectors get three
 * components, and any other channels become frames. Without a `content`, three or four bytes are
 * taken for colour, and a number for each axis for a vector.
 */
export function channelVolume(
  grid: Grid,
  data: Samples,
  channels: number,
  header: Partial<ImageHeader> = {},
): Volume {
  const voxels = voxelCount(grid);
  const frames = data.length / voxels / channels;
  if (channels === 1) return makeVolume(grid, data, { ...header, frames });
  const content = header.content ?? guessContent(grid, data, channels);
  if (content === 'colour' || (content === 'vectors' && channels <= 3)) {
    const three = withComponents(data, channels, 3);
    return makeVolume(grid, three, { ...header, content, components: 3, frames });
  }
  return makeVolume(grid, permuteAxes(data, [channels, voxels, frames], [1, 2, 0]), {
    ...header,
    content: content === 'labels' ? content : 'intensity',
    frames: frames * channels,
  });
}

/** The red, green and blue of each of `indices`. */
export function fromPalette(indices: Samples, palette: readonly (readonly number[])[]): Uint8Array {
  const rgb = new Uint8Array(3 * indices.length);
  for (let i = 0; i < rgb.length; i++) rgb[i] = palette[indices[Math.floor(i / 3)]]?.[i % 3] ?? 0;
  return rgb;
}
