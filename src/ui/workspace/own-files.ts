import { aboutFile } from '../../core/errors';
import { findById } from '../../core/find';
import { parseRecipe, RECIPE_FORMAT } from '../../engine/recipe/recipe';
import { baseName, hasExtension } from '../../io/files';
import { methodInfo, setupOf, useTasks } from '../methods/setup';
import { runTask, setMethod, setParams } from '../methods/task-state';
import { engine, useEngine } from '../state/engine';
import { openWorkspace, WORKSPACE_EXTENSION } from './workspace';

const RECIPE_START_BYTES = 200;

/** Gives a task's panel the method and settings of a recipe. The inputs stay those in the panel. */
async function applyRecipe(blob: Blob): Promise<void> {
  const { method, params } = parseRecipe(await blob.text());
  const { task } = findById(useEngine.getState().methods, method, 'method');
  await engine.checkParams(method, params);
  const hadResult = Object.keys(setupOf(task).outputs).length > 0;
  const isOther = setupOf(task).method !== method;
  useTasks.setState({ task });
  if (isOther) setMethod(task, method);
  await setParams(
    task,
    Object.fromEntries(methodInfo(method).params.map(({ key }) => [key, params[key]])),
  );
  if (isOther && hadResult) await runTask(task);
}

/** Opens `tree` if it is one workspace or one recipe, and says whether it was. */
export async function openOwnFile(tree: ReadonlyMap<string, Blob>): Promise<boolean> {
  if (tree.size !== 1) return false;
  const [[path, blob]] = tree;
  if (hasExtension(path, [WORKSPACE_EXTENSION])) {
    await openWorkspace(blob, baseName(path));
    return true;
  }
  const isRecipe =
    hasExtension(path, ['.json']) &&
    (await blob.slice(0, RECIPE_START_BYTES).text()).includes(RECIPE_FORMAT);
  if (isRecipe) await aboutFile(path, () => applyRecipe(blob));
  return isRecipe;
}
