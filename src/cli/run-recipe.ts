import type { Command } from 'commander';
import { dirname, relative, resolve, sep } from 'node:path';
import type { Opened } from '../core/data';
import { FileError } from '../core/errors';
import { findById } from '../core/find';
import type { Grid } from '../core/grid';
import { METHODS } from '../engine/catalogue';
import type { Engine } from '../engine/engine';
import type { JobInfo } from '../engine/job-info';
import { follow } from '../engine/recipe/follow';
import { formatRecipe, movePaths, type FileInput, type Recipe } from '../engine/recipe/recipe';
import { isAddress } from '../io/address';
import type { OutputFile } from '../io/write';
import { checkWritable, filesFor, openInput, writeFiles, type DiskFile } from './disk';
import { askFlags } from './file-flags';
import { parseBytes } from './flags';
import { joinedFiles } from './joined-files';
import { printNote, progressReporter } from './progress';
import { parseGpus, spreadOver, withNamedEngines } from './several-gpus';
import { withEngine } from './with-engine';

export interface RunOptions {
  json?: boolean;
  gpuMemory?: number;
  gpus?: string[];
  saveRecipe?: string;
}

export function addRunOptions(command: Command): Command {
  return command
    .option('--gpu-memory <SIZE>', 'The most GPU memory to use, such as 512MB.', parseBytes)
    .option(
      '--gpus <NAME,…>',
      'The GPUs to use, by parts of their names. Several share a reconstruction.',
      parseGpus,
    )
    .option('--save-recipe <FILE>', 'Also write a recipe, which "tomolux run" repeats.')
    .option('--json', 'Print a report as one JSON object.');
}

async function openFile({ path, name }: FileInput): Promise<Opened[]> {
  const ask = askFlags({ series: name }, () => undefined);
  const opened = await openInput(path, { ask, onProgress: progressReporter('Reading') });
  opened.flatMap(({ notes }) => notes).forEach(printNote);
  return opened;
}

/** Prints the notes of the first engine's jobs, and the progress of all. */
function reportJobs(engines: readonly Engine[]): void {
  let shown: { job: number; notes: number; progress(share: number): void } | undefined;
  function report(): void {
    if (!engines[0].job) return;
    const { id, method, notes } = engines[0].job.info;
    if (shown?.job !== id) {
      shown = {
        job: id,
        notes: 0,
        progress: progressReporter(findById(METHODS, method, 'method').title),
      };
    }
    notes.slice(shown.notes).forEach(printNote);
    shown.notes = notes.length;
    const shares = engines.map(({ job }) => job?.info.progress ?? 0);
    shown.progress(shares.reduce((a, b) => a + b) / engines.length);
  }
  for (const engine of engines) engine.subscribe(report);
}

/** The last job of a recipe, with the grid and the files of its outputs. */
interface Outcome {
  job: JobInfo;
  grid?: Grid;
  files: DiskFile[];
}

async function computeOnOne(engine: Engine, recipe: Recipe): Promise<Outcome> {
  const names = Object.keys(recipe.outputs);
  const job = await follow(engine, recipe, names, openFile);
  const files: DiskFile[] = [];
  for (const [name, path] of Object.entries(recipe.outputs)) {
    if (!job.outputs[name]) throw new FileError(path, `${job.method} makes no ${name}`);
    files.push(...(await filesFor(await engine.datasets.data(job.outputs[name]), path)));
  }
  return { job, grid: engine.datasets.info(job.outputs[names[0]]).image?.grid, files };
}

async function computeOnSeveral(engines: readonly Engine[], recipe: Recipe): Promise<Outcome> {
  const { job, joined } = await spreadOver(engines, recipe, openFile);
  const files = await joinedFiles(joined, recipe.outputs.image);
  return { job, grid: joined.header.grid, files };
}

function reportOf(
  engines: readonly Engine[],
  { job, grid }: Outcome,
  outputs: Recipe['outputs'],
): object {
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
    adapter: engines.map(({ gpu }) => gpu.device.info.name).join(', '),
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

  await withEngine({ budgetBytes: options.gpuMemory }, (best) =>
    withNamedEngines(best, options.gpus, async (engines) => {
      reportJobs(engines);
      const outcome = await (engines.length > 1
        ? computeOnSeveral(engines, recipe)
        : computeOnOne(engines[0], recipe));
      const { params } = outcome.job;
      const saved = saveRecipe ? [recipeFile({ ...recipe, params }, saveRecipe)] : [];
      await writeFiles([...saved, ...outcome.files]);
      if (options.json) console.log(JSON.stringify(reportOf(engines, outcome, recipe.outputs)));
    }),
  );
}
