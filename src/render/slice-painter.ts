import type { WebGPURenderer } from 'three/webgpu';
import { applyToVector, column, compose, type Affine } from '../core/affine';
import { worldToIndex } from '../core/grid';
import { clamp, norm } from '../core/vec';
import type { Device } from '../gpu/device';
import type { ShaderValue } from '../gpu/pack';
import type { GpuVolume } from '../gpu/volume';
import { colourMapPalette, labelPalette } from './palettes';
import { passVariants, type Pass, type PassBindings } from './pass';
import type { PictureLayer, Sources, Size, SlicePicture } from './picture';

/** Draws a picture into the renderer's target. It does not wait, so no texture can go meanwhile. */
export type Painting = (three: WebGPURenderer, size: Size) => void;

type Placed = PictureLayer & { image: GpuVolume };

const MAX_SLAB_SAMPLES = 256;
const CHECKERS_ACROSS = 8;
const OUTLINE_SHARE = 1 / 330;

const toIndex = ({ image }: Placed, { viewToWorld }: SlicePicture): Affine =>
  compose(worldToIndex(image.grid), viewToWorld);

/** The shader's `Cut`: where the view meets a layer, and how the layer is read there. */
function cutOf(layer: Placed, picture: SlicePicture): ShaderValue {
  const { slab, sampling, viewToWorld } = picture;
  const thicknessMm = slab && slab.mode !== 'none' ? slab.thicknessMm : 0;
  const voxelsPerMm = norm(applyToVector(worldToIndex(layer.image.grid), column(viewToWorld, 2)));
  const samples = clamp(Math.round(thicknessMm * voxelsPerMm), 1, MAX_SLAB_SAMPLES);
  return {
    viewToIndex: toIndex(layer, picture),
    window: layer.window ?? [0, 1],
    samples,
    stepMm: thicknessMm / samples,
    maximum: slab?.mode === 'maximum',
    nearest: sampling === 'nearest',
    vectors: layer.image.content === 'vectors',
  };
}

/** `order` counts the images from the bottom. The blend is between the first two. */
function imageBindings(
  images: Placed[],
  order: number,
  picture: SlicePicture,
  [width, height]: Size,
): PassBindings {
  const layer = images[order];
  const { blend: paired = 'fusion', swipe = 0.5, differenceGain = 1 } = picture;
  const blend = order < 2 && images.length > 1 ? paired : 'fusion';
  const fused = order > 0 && blend === 'fusion';
  const second = order === 1;
  const tint = second ? 'green' : 'magenta';
  const checkers = second && blend === 'checkerboard' ? CHECKERS_ACROSS / 2 : 0;
  return {
    image: layer.image.texture,
    base: images[0].image.texture,
    palette: colourMapPalette(
      blend === 'difference' ? 'difference' : blend === 'tint' ? tint : layer.colourMap,
    ),
    params: {
      cut: cutOf(layer, picture),
      baseCut: cutOf(images[0], picture),
      colours: layer.image.content === 'colour' && blend !== 'tint' && blend !== 'difference',
      fused,
      opacity: layer.opacity,
      cover: blend !== 'tint',
      checkers: [width, height].map((side) => (checkers * side) / Math.min(width, height)),
      leftEdge: second && blend === 'swipe' ? 2 * swipe - 1 : -2,
      gain: differenceGain,
    },
  };
}

function labelBindings(layer: Placed, picture: SlicePicture, size: Size): PassBindings {
  const { image, labelStyle, opacity, hiddenLabels } = layer;
  const outlinePixels = clamp(Math.round(Math.min(...size) * OUTLINE_SHARE), 1, 3);
  return {
    labels: image.texture,
    labelColours: labelPalette(image.labels, hiddenLabels),
    params: {
      viewToIndex: toIndex(layer, picture),
      outlineWidth: size.map((side) => (2 * outlinePixels) / side),
      fillOpacity: labelStyle === 'outline' ? 0 : opacity,
      outlineOpacity: labelStyle === 'fill' ? opacity : 1,
    },
  };
}

/** Paints slices a layer at a time, each read on its own grid. */
export function slicePainter(
  device: Device,
  sources: Sources,
): (picture: SlicePicture) => Promise<Painting> {
  const imagePass = passVariants(device, 'render/slice');
  const labelPass = passVariants(device, 'render/slice_labels');
  return async (picture) => {
    const plain = await imagePass({ DIFFERENCE: false });
    const second = await imagePass({ DIFFERENCE: picture.blend === 'difference' });
    const outlined = await labelPass();
    return (three, size) => {
      const layers = picture.layers.flatMap((layer) => {
        const image = sources.image(layer);
        return image ? [{ ...layer, image }] : [];
      });
      const images = layers.filter(
        ({ image, asLabels }) => !(asLabels ?? image.content === 'labels'),
      );
      const draws = layers.map((layer): [Pass, PassBindings] => {
        const order = images.indexOf(layer);
        if (order < 0) return [outlined, labelBindings(layer, picture, size)];
        return [order === 1 ? second : plain, imageBindings(images, order, picture, size)];
      });
      if (picture.blend === 'difference' && images.length > 1) draws.shift();
      if (draws.length === 0) three.clear();
      draws.forEach(([pass, bindings], index) => {
        three.autoClear = index === 0;
        pass.draw(three, bindings);
      });
    };
  };
}
