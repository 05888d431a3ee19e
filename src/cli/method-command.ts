import { Command, Option } from 'commander';
import type { DataKind } from '../core/data';
import { FileError, InputError } from '../core/errors';
import { findById, METHODS } from '../engine/catalogue';
import type { Engine } from '../engine/engine';
import type { JobInfo, JobRequest } from '../engine/job';
import { open } from '../io/open';
import type { Method, Task } from '../method/method';
import { flagOf } from '../method/params';
import { checkOutput, diskFiles, filesFor, treePath, writeFiles } from './disk';
import { addParamFlags, paramsFromFlags, parseBytes } from './flags';
import { printNote, progressReporter } from './progress';
import { withEngine } from './with-engine';

export interface OutputFlag {
  kind: DataKind;
  help: string;
}

export interface MethodCommand {
  task: Task;
  /** By default the task's. */
  name?: string;
  /** The ids of its methods; by default all of the task. */
  methods?: string[];
  description: string;
  /** Help for the inputs that are arguments, in order. Every other input is a flag. */
  arguments: Record<string, string>;
  /** By output name. The first is `-o`, and each other one a flag of its name. */
  outputs: Record<string, OutputFlag>;
}

/** A computation from files to files. */
export interface Batch {
  method: Method;
  params: Record<string, unknown>;
  inputs: Record<string, string>;
  outputs: Record<string, string>;
}

export interface RunOptions {
  json?: boolean;
  gpuMemory?: number;
}

async function openInput(engine: Engine, path: string, kind: string): Promise<string> {
  const opened = await open(diskFiles, treePath(path), { onProgress: progressReporter('Reading') });
  const fitting = opened.filter(({ data }) => data.kind === kind);
  if (fitting.length !== 1) {
    const found = opened.map(({ name, data }) => `${name} (${data.kind})`).join(', ');
    throw new FileError(path, `one ${kind} is needed here, and this holds ${found}`);
  }
  fitting[0].notes.forEach(printNote);
  return engine.datasets.add(fitting[0]);
}

async function runShowingProgress(
  engine: Engine,
  title: string,
  request: JobRequest,
): Promise<JobInfo> {
  const showProgress = progressReporter(title);
  let notesShown = 0;
  engine.subscribe(() => {
    const { notes = [], progress = 0 } = engine.job?.info ?? {};
    notes.slice(notesShown).forEach(printNote);
    notesShown = notes.length;
    showProgress(progress);
  });
  return engine.run(request);
}

export function runBatch({ method, params, ...paths }: Batch, options: RunOptions): Promise<void> {
  return withEngine({ budgetBytes: options.gpuMemory }, async (engine) => {
    const inputs: Record<string, string> = {};
    for (const [name, path] of Object.entries(paths.inputs)) {
      inputs[name] = await openInput(engine, path, method.inputs[name].replace('?', ''));
    }
    const job = await runShowingProgress(engine, method.title, {
      method: method.id,
      inputs,
      params,
      requested: Object.keys(paths.outputs),
    });

    const files = [];
    for (const [name, path] of Object.entries(paths.outputs)) {
      if (!job.outputs[name]) throw new FileError(path, `${method.title} makes no ${name}`);
      files.push(...(await filesFor(await engine.datasets.data(job.outputs[name]), path)));
    }
    await writeFiles(files);
    if (!options.json) return;
    const grid = engine.datasets.info(job.outputs[Object.keys(paths.outputs)[0]]).image?.grid;
    console.log(
      JSON.stringify({
        method: method.id,
        params: { ...job.params, ...job.chosen },
        outputs: paths.outputs,
        size: grid?.size,
        spacing: grid?.spacingMm,
        origin: grid?.originMm,
        direction: grid?.direction,
        ...job.report,
        metrics: job.metrics,
        notes: job.notes,
        adapter: engine.gpu.device.info.name,
        seconds: job.seconds,
      }),
    );
  });
}

export function addRunOptions(command: Command): Command {
  return command
    .option('--gpu-memory <SIZE>', 'The most GPU memory to use, such as 512MB.', parseBytes)
    .option('--json', 'Print a report as one JSON object.');
}

/** The paths that were given, by name. */
function givenPaths(names: string[], options: Record<string, unknown>): Record<string, string> {
  return Object.fromEntries(
    names
      .filter((name) => options[name] !== undefined)
      .map((name) => [name, String(options[name])]),
  );
}

/** A command that runs any method of a task. Its flags come from the methods' schemas. */
export function methodCommand(spec: MethodCommand): Command {
  const methods = METHODS.filter(
    ({ id, task }) => task === spec.task && (spec.methods?.includes(id) ?? true),
  );
  const positional = Object.keys(spec.arguments);
  const inputFlags = [...new Set(methods.flatMap(({ inputs }) => Object.keys(inputs)))].filter(
    (name) => !positional.includes(name),
  );
  const [mainOutput, ...otherOutputs] = Object.keys(spec.outputs);

  const command = new Command(spec.name ?? spec.task).description(spec.description);
  for (const name of positional) command.argument(`<${name}>`, spec.arguments[name]);
  command.requiredOption('-o, --output <FILE>', spec.outputs[mainOutput].help);
  for (const name of otherOutputs)
    command.option(`${flagOf(name)} <FILE>`, spec.outputs[name].help);
  for (const name of inputFlags) {
    command.option(
      `${flagOf(name)} <FILE>`,
      methods.map(({ inputHelp }) => inputHelp?.[name]).find(Boolean),
    );
  }
  const ids = methods.map(({ id }) => id);
  command.addOption(new Option('--method <ID>', 'The method.').choices(ids).default(ids[0]));
  addParamFlags(command, methods);

  return addRunOptions(command).action(async () => {
    const options = command.opts();
    const method = findById(methods, options.method, 'method');
    const params = paramsFromFlags(method, methods, options);
    const inputs = {
      ...Object.fromEntries(positional.map((name, index) => [name, command.args[index]])),
      ...givenPaths(inputFlags, options),
    };
    for (const name of inputFlags) {
      const wanted = method.inputs[name];
      if (inputs[name] ? !wanted : wanted && !wanted.endsWith('?')) {
        const fault = wanted ? 'is needed by' : 'does not apply to';
        throw new InputError(`${flagOf(name)} ${fault} --method ${method.id}`);
      }
    }
    const outputs = { [mainOutput]: options.output, ...givenPaths(otherOutputs, options) };
    for (const [name, path] of Object.entries(outputs))
      await checkOutput(spec.outputs[name].kind, path);
    await runBatch({ method, params, inputs, outputs }, options);
  });
}
