import { create } from 'zustand';
import { plainGrid, type Grid } from '../../core/grid';
import type { ImageHeader } from '../../core/volume';
import { fitOrbit } from '../../render/camera';
import type { Blend, Layer, Scene, ValueWindow, VolumeSettings } from '../../render/scene';
import { fitCameras } from '../../render/slice-plane';
import { middleVoxel, nearestInside, overlaps, shareSpace } from '../../render/space';
import { isUptake } from '../../render/transfer';
import { datasetInfo, useEngine } from '../state/engine';

/** The crosshair and the cameras that show all of `grid`. */
export function viewpointOf(grid: Grid): Pick<Scene, 'crosshairMm' | 'cameras' | 'orbit'> {
  return { crosshairMm: middleVoxel(grid), cameras: fitCameras(grid), orbit: fitOrbit(grid) };
}

export const WHOLE_VOLUME: Pick<VolumeSettings, 'crop' | 'clip'> = {
  crop: [
    [0, 1],
    [0, 1],
    [0, 1],
  ],
  clip: { axial: 'none', coronal: 'none', sagittal: 'none' },
};

const AUTOMATIC_VOLUME = { preset: 'auto', points: undefined, surfaceLevel: undefined } as const;

export const useScene = create<Scene>(() => ({
  ...viewpointOf(plainGrid([2, 2, 2])),
  layers: [],
  blend: 'fusion',
  linkWindows: false,
  swipe: 0.5,
  differenceGain: 1,
  layout: 'all',
  convention: 'radiological',
  sampling: 'linear',
  slab: { mode: 'none', thicknessMm: 10 },
  annotations: true,
  volume: { ...AUTOMATIC_VOLUME, ...WHOLE_VOLUME, mode: 'shaded', exposure: 1, labelsThrough: 0.7 },
}));

export const headerOf = (layer: Pick<Layer, 'dataset'> | undefined): ImageHeader | undefined =>
  datasetInfo(layer?.dataset)?.image;

export const isLabels = (layer: Layer): boolean =>
  layer.asLabels ?? headerOf(layer)?.content === 'labels';

/** The grid of the lowest layer, which the crosshair stays in. */
export const baseGrid = (): Grid | undefined => headerOf(useScene.getState().layers[0])?.grid;

const LABEL_OPACITY = 0.3;
const IMAGE_OPACITY = 0.6;

export const PLAIN_LAYER: Omit<Layer, 'dataset'> = {
  frame: 0,
  visible: true,
  opacity: 1,
  autoWindow: true,
  colourMap: 'grey',
  labelStyle: 'both',
  hiddenLabels: [],
};

/** How each dataset last looked as the base, and as an overlay. */
const lastLooks = { base: new Map<string, Layer>(), overlay: new Map<string, Layer>() };

function layerFor(dataset: string, role: 'base' | 'overlay'): Layer {
  const header = headerOf({ dataset }) as ImageHeader;
  const last = lastLooks[role].get(dataset);
  if (last) return { ...last, visible: true };
  const grey = header.inverted || isUptake(header) ? 'inverse' : 'grey';
  return {
    ...PLAIN_LAYER,
    dataset,
    opacity: header.content === 'labels' ? LABEL_OPACITY : IMAGE_OPACITY,
    window: header.window,
    autoWindow: !header.window,
    colourMap: role === 'overlay' ? 'hot' : grey,
  };
}

useScene.subscribe(({ layers, blend }) => {
  layers.forEach((layer, order) => {
    const role = order > 0 && (blend === 'fusion' || isLabels(layer)) ? 'overlay' : 'base';
    lastLooks[role].set(layer.dataset, layer);
  });
});

export function setVolume(changes: Partial<VolumeSettings>): void {
  useScene.setState(({ volume }) => ({ volume: { ...volume, ...changes } }));
}

/** Label maps go on top, and a blend ends when there are no longer two images. */
function setLayers(layers: Layer[]): void {
  const images = layers.filter((layer) => !isLabels(layer));
  useScene.setState({
    layers: [...images, ...layers.filter(isLabels)],
    ...(images.length < 2 && { blend: 'fusion', linkWindows: false }),
  });
}

/** The grid that the cameras were last set for. It outlives its dataset. */
let viewedGrid: Grid | undefined;

/** Makes `images` the image layers. Within one space, the cameras and the label maps stay. */
function replaceImages(images: Layer[], changes: Partial<Scene> = {}): void {
  const { layers, crosshairMm, volume } = useScene.getState();
  const { grid, unit, modality } = headerOf(images[0]) as ImageHeader;
  const before = headerOf(layers[0]);
  const stays = viewedGrid !== undefined && shareSpace(viewedGrid, grid);
  const alike = stays && before?.unit === unit && before?.modality === modality;
  const labels = layers.filter(
    (layer) => stays && isLabels(layer) && layer.dataset !== images[0].dataset,
  );
  viewedGrid = grid;
  useScene.setState({
    ...(stays ? { crosshairMm: nearestInside(grid, crosshairMm) } : viewpointOf(grid)),
    volume: { ...volume, ...(!stays && WHOLE_VOLUME), ...(!alike && AUTOMATIC_VOLUME) },
    layers: [...images, ...labels],
    blend: 'fusion',
    linkWindows: false,
    scan: undefined,
    ...changes,
  });
}

/**
 * Shows an image in place of those on show, but keeps what is fused onto it. A label map is laid over
 * the image that it lies in.
 */
export function showImage(dataset: string): void {
  const header = headerOf({ dataset });
  const { layers, blend } = useScene.getState();
  const [base] = layers;
  if (!header) return;
  if (base?.dataset === dataset && blend === 'fusion')
    return useScene.setState({ scan: undefined });
  const below = headerOf(base)?.grid;
  if (isLabels(layerFor(dataset, 'overlay')) && below && overlaps(below, header.grid))
    addOverlay(dataset);
  else replaceImages([layerFor(dataset, 'base')]);
}

/** Lays an image or a label map over what is on show, or changes its look if it is there. */
export function addOverlay(dataset: string, look: Partial<Layer> = {}): void {
  const { layers } = useScene.getState();
  if (!headerOf({ dataset })) return;
  if (layers.length === 0) showImage(dataset);
  else if (!layers.some((layer) => layer.dataset === dataset)) {
    setLayers([...layers, { ...layerFor(dataset, 'overlay'), ...look }]);
  }
  useScene.setState({ scan: undefined });
  updateLayer(dataset, { visible: true, ...look });
}

/** Shows two images together. With `linkWindows`, the second takes the first one's window. */
export function compareImages(
  base: string,
  second: string,
  blend: Blend,
  linkWindows = blend === 'sideBySide' || blend === 'difference' || blend === 'swipe',
): void {
  if (base === second || !headerOf({ dataset: base }) || !headerOf({ dataset: second })) return;
  const role = blend === 'fusion' ? 'overlay' : 'base';
  replaceImages([layerFor(base, 'base'), layerFor(second, role)], { blend, linkWindows });
}

/** Changes how the second image meets the first. Fused, it has a colour map of its own. */
export function setBlend(blend: Blend): void {
  const { layers, linkWindows } = useScene.getState();
  const [base, second] = layers;
  const { colourMap, opacity } = layerFor(second.dataset, blend === 'fusion' ? 'overlay' : 'base');
  const [a, b] = [base, second].map(headerOf);
  const alike = a?.unit !== undefined && a.unit === b?.unit;
  useScene.setState({
    layers: layers.with(1, { ...second, colourMap, opacity }),
    blend,
    linkWindows: blend !== 'fusion' && (linkWindows || alike),
  });
}

export function showScan(dataset: string): void {
  const geometry = datasetInfo(dataset)?.geometry;
  if (geometry) useScene.setState({ scan: { dataset, view: 0, row: geometry.rows >> 1 } });
}

/** A window that is given is set by hand, unless `autoWindow` is given too. */
export function updateLayer(dataset: string, changes: Partial<Layer>): void {
  const byHand = changes.window && { autoWindow: false };
  const { layers } = useScene.getState();
  const changed = layers.map((layer) =>
    layer.dataset === dataset ? { ...layer, ...byHand, ...changes } : layer,
  );
  setLayers(changed);
}

export const labelLook = (asLabels: boolean): Partial<Layer> => ({
  asLabels,
  opacity: asLabels ? LABEL_OPACITY : IMAGE_OPACITY,
});

export function setWindow(dataset: string, window: ValueWindow): void {
  if (window[1] > window[0]) updateLayer(dataset, { window });
}

export function removeLayer(dataset: string): void {
  const { layers } = useScene.getState();
  const rest = layers.filter((layer) => layer.dataset !== dataset);
  if (rest.length === layers.length) return;
  if (rest[0] && rest[0] !== layers[0] && headerOf(rest[0])) {
    rest[0] = layerFor(rest[0].dataset, 'base');
  }
  setLayers(rest);
}

/** Puts a whole scene in place, such as one that was saved. */
export function setScene(scene: Scene): void {
  lastLooks.base.clear();
  lastLooks.overlay.clear();
  useScene.setState(scene, true);
  viewedGrid = baseGrid();
}

// Closed datasets leave the scene. A rerun may move the grid from under the crosshair.
useEngine.subscribe(({ datasets }, before) => {
  for (const { id } of before.datasets.filter(({ id }) => !datasetInfo(id))) {
    removeLayer(id);
    lastLooks.base.delete(id);
    lastLooks.overlay.delete(id);
    if (useScene.getState().scan?.dataset === id) useScene.setState({ scan: undefined });
  }
  if (datasets.length === 0) viewedGrid = undefined;
  const grid = baseGrid();
  if (!grid || JSON.stringify(grid) === JSON.stringify(viewedGrid)) return;
  const { crosshairMm } = useScene.getState();
  const stays = viewedGrid && overlaps(viewedGrid, grid);
  useScene.setState(stays ? { crosshairMm: nearestInside(grid, crosshairMm) } : viewpointOf(grid));
  viewedGrid = grid;
});
