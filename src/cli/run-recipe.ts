import type { Command } from 'commander';
import { dirname, relative, resolve, sep } from 'node:path';
import type { Opened } from '../core/data';
import { FileError } from '../core/errors';
import { findById } from '../core/find';
import { METHODS } from '../engine/catalogue';
import type { Engine } from '../engine/engine';
import type { JobInfo } from '../engine/job-info';
import { follow } from '../engine/recipe/follow';
import { formatRecipe, movePaths, type FileInput, type Recipe } from '../engine/recipe/recipe';
import { isAddress } from '../io/address';
import type { OutputFile } from '../io/write';
import { checkWritable, filesFor, openInput, writeFiles } from './disk';
import { askFlags } from './file-flags';
import { parseBytes } from './flags';
import { printNote, progressReporter } from './progress';
import { withEngine } from './with-engine';

export interface RunOptions {
  json?: boolean;
  gpuMemory?: number;
  saveRecipe?: string;
}

export function addRunOptions(command: Command): Command {
  return command
    .option('--gpu-memory <SIZE>', 'The most GPU memory to use, such as 512MB.', parseBytes)
    .option('--save-recipe <FILE>', 'Also write a recipe, which "tomolux run" repeats.')
    .option('--json', 'Print a report as one JSON object.');
}

async function openFile({ path, name }: FileInput): Promise<Opened[]> {
  const ask = askFlags({ series: name }, () => undefined);
  const opened = await openInput(path, { ask, onProgress: progressReporter('Reading') });
  opened.flatMap(({ notes }) => notes).forEach(printNote);
  return opened;
}

/** Prints the notes and the progress of every job. */
function reportJobs(engine: Engine): void {
  let shown: { job: number; notes: number; progress(share: number): void } | undefined;
  engine.subscribe(() => {
    if (!engine.job) return;
    const { id, method, notes, progress } = engine.job.info;
    if (shown?.job !== id) {
      shown = {
        job: id,
        notes: 0,
        progress: progressReporter(findById(METHODS, method, 'method').title),
      };
    }
    notes.slice(shown.notes).forEach(printNote);
    shown.notes = notes.length;
    shown.progress(progress);
  });
}

function reportOf(engine: Engine, job: JobInfo, outputs: Recipe['outputs']): object {
  const grid = engine.datasets.info(job.outputs[Object.keys(outputs)[0]]).image?.grid;
  return {
    method: job.method,
    params: { ...job.params, ...job.chosen },
    outputs,
    size: grid?.size,
    spacing: grid?.spacingMm,
    origin: grid?.originMm,
    direction: grid?.direction,
    ...job.report,
    metrics: job.metrics,
    notes: job.notes,
    adapter: engine.gpu.device.info.name,
    seconds: job.seconds,
  };
}

/** `recipe` as a file at `path`, with its paths relative to that file. */
function recipeFile(recipe: Recipe, path: string): OutputFile {
  const folder = dirname(resolve(path));
  const moved = movePaths(recipe, (own) =>
    isAddress(own) ? own : relative(folder, own).replaceAll(sep, '/') || '.',
  );
  return { path, blob: new Blob([formatRecipe(moved)]) };
}

/** Computes from files to files. The recipe's paths are relative to the working folder. */
export async function runRecipe(recipe: Recipe, options: RunOptions): Promise<void> {
  const { saveRecipe } = options;
  for (const path of [Object.values(recipe.outputs), saveRecipe ?? []].flat())
    await checkWritable(path);

  await withEngine({ budgetBytes: options.gpuMemory }, async (engine) => {
    reportJobs(engine);
    const job = await follow(engine, recipe, Object.keys(recipe.outputs), openFile);
    const files = saveRecipe ? [recipeFile({ ...recipe, params: job.params }, saveRecipe)] : [];
    for (const [name, path] of Object.entries(recipe.outputs)) {
      if (!job.outputs[name]) throw new FileError(path, `${job.method} makes no ${name}`);
      files.push(...(await filesFor(await engine.datasets.data(job.outputs[name]), path)));
    }
    await writeFiles(files);
    if (options.json) console.log(JSON.stringify(reportOf(engine, job, recipe.outputs)));
  });
}
