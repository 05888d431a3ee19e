import type { Link } from '../../lessons/link';
import { Trace } from '../../lessons/trace';
import { useLesson } from '../lessons/lesson-state';
import { methodInfo } from '../methods/setup';
import { datasetInfo } from '../state/engine';
import { useScene } from '../viewer/view-state';
import { renamed } from './perform';

/**
 * A link to what is on show, and the names of the layers that it leaves out. Outside a lesson,
 * there is none unless the picture comes from a sample alone.
 */
export function makeLink(): { link?: Link; leftOut: string[] } {
  const scene = useScene.getState();
  const { place, params, made } = useLesson.getState();
  const shown = (scene.scan ? [scene.scan] : scene.layers).map(({ dataset }) => dataset);
  const trace = new Trace((method) =>
    Object.fromEntries(methodInfo(method).params.map(({ key, initial }) => [key, initial])),
  );
  const inLesson = Object.entries(made).flatMap(([source, outputs]) =>
    Object.entries(outputs).map(([output, id]) => [id, `${source}.${output}`] as const),
  );
  const refs = new Map(
    place ? inLesson : shown.map((id) => [id, trace.add(datasetInfo(id)?.origin)]),
  );
  const leftOut = shown.filter((id) => !refs.get(id)).map((id) => datasetInfo(id)?.name ?? id);
  // The cameras and windows of a view of other data would tell of that data.
  const view = refs.get(shown[0]) ? renamed(scene, (id) => refs.get(id)) : undefined;
  if (place) return { link: { ...place, params, view }, leftOut };
  const { sample, runs } = trace;
  return { link: view && sample ? { sample, runs, view } : undefined, leftOut };
}
