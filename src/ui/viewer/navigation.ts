import { add, clamp, dot, scale, subtract, type Vec3 } from '../../core/vec';
import { cameraOf } from '../../render/camera';
import {
  SLICE_VIEWS,
  type Orbit,
  type SliceCamera,
  type SliceViewId,
  type ViewId,
} from '../../render/scene';
import {
  along,
  fitCameras,
  isFlat,
  normalOf,
  pagingOf,
  planeOf,
  turned,
  viewOfFlat,
  type Plane,
} from '../../render/slice-plane';
import { nearestInside } from '../../render/space';
import { baseGrid, setVolume, useScene, viewpointOf, WHOLE_VOLUME } from './view-state';

/** The views of the current layout. A 2D image has only one. */
export function visibleViews(): ViewId[] {
  const { layout, blend } = useScene.getState();
  const grid = baseGrid();
  if (grid && isFlat(grid)) return [viewOfFlat(grid)];
  if (layout !== 'all') return [layout];
  return blend === 'sideBySide' ? [...SLICE_VIEWS] : [...SLICE_VIEWS, 'volume'];
}

export function visiblePlanes(): Plane[] {
  const slices = visibleViews().filter((view) => view !== 'volume');
  return slices.map((view) => planeOf(useScene.getState(), view));
}

export function toggleMaximised(view: ViewId): void {
  useScene.setState(({ layout }) => ({ layout: layout === view ? 'all' : view }));
}

export function moveCrosshair(pointMm: Vec3): void {
  const grid = baseGrid();
  if (grid) useScene.setState({ crosshairMm: nearestInside(grid, pointMm) });
}

/** Moves the crosshair by whole slices along `direction`, unless that would leave the image. */
export function stepCrosshair(direction: Vec3, slices: number): void {
  const grid = baseGrid();
  if (!grid) return;
  const { crosshairMm } = useScene.getState();
  const wanted = along(crosshairMm, direction, slices * pagingOf(grid, direction).stepMm);
  const reached = dot(subtract(nearestInside(grid, wanted), crosshairMm), direction);
  moveCrosshair(along(crosshairMm, direction, reached));
}

/** Positive steps go towards the head, the back, or the patient's right. */
export function pageSlices(view: SliceViewId, slices: number): void {
  stepCrosshair(normalOf(useScene.getState().cameras[view]), slices);
}

function changeCamera(view: SliceViewId, change: (camera: SliceCamera) => SliceCamera): void {
  useScene.setState(({ cameras }) => ({ cameras: { ...cameras, [view]: change(cameras[view]) } }));
}

export function panSlice(view: SliceViewId, shiftMm: Vec3): void {
  changeCamera(view, (camera) => ({ ...camera, centreMm: subtract(camera.centreMm, shiftMm) }));
}

/** Magnifies by `factor`, and keeps `fixedMm` where it is on the screen. */
export function zoomSlice(view: SliceViewId, factor: number, fixedMm: Vec3): void {
  const grid = baseGrid();
  if (!grid) return;
  const whole = Math.max(...fitCameras(grid)[view].fieldMm);
  changeCamera(view, ({ centreMm, fieldMm: [width, height], ...axes }) => {
    const field = Math.max(width, height);
    const ratio = clamp(field / factor, Math.min(field, whole / 200), Math.max(field, 4 * whole));
    const shrink = ratio / field;
    return {
      ...axes,
      centreMm: along(fixedMm, subtract(centreMm, fixedMm), shrink),
      fieldMm: [width * shrink, height * shrink],
    };
  });
}

/** Turns the two other planes about the crosshair, clockwise as seen in `view`. */
export function turnPlanes(view: SliceViewId, angleDeg: number): void {
  const scene = useScene.getState();
  const turn = (vector: Vec3): Vec3 => turned(vector, planeOf(scene, view).normal, angleDeg);
  for (const other of SLICE_VIEWS.filter((each) => each !== view)) {
    changeCamera(other, ({ right, up, centreMm, fieldMm }) => ({
      right: turn(right),
      up: turn(up),
      centreMm: add(scene.crosshairMm, turn(subtract(centreMm, scene.crosshairMm))),
      fieldMm,
    }));
  }
}

/** Makes the views run along the stored rows and slices. */
export function alignWithGrid(): void {
  const grid = baseGrid();
  if (grid) useScene.setState({ cameras: fitCameras(grid, true) });
}

export function resetViews(): void {
  const grid = baseGrid();
  if (grid) useScene.setState(viewpointOf(grid));
  setVolume(WHOLE_VOLUME);
}

export function setOrbit(changes: Partial<Orbit>): void {
  useScene.setState(({ orbit }) => ({ orbit: { ...orbit, ...changes } }));
}

/** Turns the volume as if it were dragged right and down. */
export function orbitBy(rightDeg: number, downDeg: number): void {
  const { azimuthDeg, elevationDeg, inside } = useScene.getState().orbit;
  const sense = inside ? -0.5 : 1;
  setOrbit({
    azimuthDeg: (azimuthDeg - sense * rightDeg) % 360,
    elevationDeg: clamp(elevationDeg + sense * downDeg, -90, 90),
  });
}

/** Shifts the volume on the screen, in shares of the view's shorter side. */
export function panVolume(right: number, down: number): void {
  const scene = useScene.getState();
  const { targetMm, radiusMm, inside } = scene.orbit;
  const camera = cameraOf(scene);
  const shift = subtract(scale(camera.up, down), scale(camera.right, right));
  if (inside) moveCrosshair(along(scene.crosshairMm, shift, radiusMm / 5));
  else setOrbit({ targetMm: along(targetMm, shift, 2 * radiusMm) });
}

/** Comes nearer by `factor`. From inside, it flies forward. */
export function zoomVolume(factor: number): void {
  const scene = useScene.getState();
  const { radiusMm, inside } = scene.orbit;
  const grid = baseGrid();
  if (!grid) return;
  const whole = viewpointOf(grid).orbit.radiusMm;
  const flightMm = (Math.log(factor) * whole) / 15;
  if (inside) moveCrosshair(along(scene.crosshairMm, cameraOf(scene).forward, flightMm));
  else setOrbit({ radiusMm: clamp(radiusMm / factor, whole / 50, 5 * whole) });
}
