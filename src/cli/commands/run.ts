import { Command } from 'commander';
import { dirname, resolve } from 'node:path';
import { version } from '../../../package.json';
import { aboutFile, InputError } from '../../core/errors';
import { validate } from '../../core/validate';
import { findById } from '../../core/find';
import { METHODS } from '../../engine/catalogue';
import { movePaths, parseRecipe, type Recipe } from '../../engine/recipe/recipe';
import { isAddress } from '../../io/address';
import { sourceAt } from '../../io/files';
import { diskFiles } from '../disk';
import { printLine } from '../progress';
import { addRunOptions, runRecipe, type RunOptions } from '../run-recipe';

function readRecipe(path: string): Promise<Recipe> {
  return aboutFile(path, async () => {
    const recipe = parseRecipe(await (await sourceAt(diskFiles, path)).blob.text());
    validate(findById(METHODS, recipe.method, 'method').params, recipe.params);
    if (Object.keys(recipe.outputs).length === 0) throw new InputError('"outputs" is empty');
    return movePaths(recipe, (own) =>
      isAddress(own) ? own : resolve(dirname(path), own.replaceAll('\\', '/')),
    );
  });
}

function addInput(text: string, inputs: Recipe['inputs'] = {}): Recipe['inputs'] {
  const [, name, path] = /^(\w+)=(.+)$/s.exec(text) ?? [];
  if (!name) throw new InputError(`--input is "${text}": expected NAME=PATH, as in scan=scans/a`);
  return { ...inputs, [name]: { path } };
}

export const runCommand = addRunOptions(
  new Command('run')
    .description('Repeat the computation that a recipe records.')
    .argument('<recipe>', 'A recipe from the page or from --save-recipe.')
    .option(
      '--input <NAME=PATH>',
      'Read this input from another file. Repeat it for others.',
      addInput,
    )
    .option('-o, --output <FILE>', 'Write the main output here instead.'),
).action(
  async (path: string, options: RunOptions & { input?: Recipe['inputs']; output?: string }) => {
    const recipe = await readRecipe(path);
    if (recipe.madeWith && recipe.madeWith !== version) {
      printLine(`The recipe is from Tomolux ${recipe.madeWith}, and this is ${version}.`);
    }
    const [main] = Object.keys(recipe.outputs);
    const outputs = { ...recipe.outputs, [main]: options.output ?? recipe.outputs[main] };
    await runRecipe(
      { ...recipe, inputs: { ...recipe.inputs, ...options.input }, outputs },
      options,
    );
  },
);
