import type { Opened } from '../../core/data';
import { FileError, InputError } from '../../core/errors';
import { validate } from '../../core/validate';
import { findById } from '../../core/find';
import { METHODS } from '../catalogue';
import type { Engine } from '../engine';
import type { JobInfo } from '../job-info';
import type { Computation, FileInput, RecipeInput } from './recipe';

export type OpenFile = (input: FileInput) => Promise<Opened[]>;

function onlyFitting(opened: Opened[], { path, name }: FileInput, kind: string): Opened {
  const ofKind = opened.filter(({ data }) => data.kind === kind);
  const fitting = ofKind.length > 1 ? ofKind.filter((item) => item.name === name) : ofKind;
  if (fitting.length === 1) return fitting[0];
  const found = opened.map((item) => `${item.name} (${item.data.kind})`).join(', ');
  throw new FileError(path, `one ${kind} is needed here, and this holds ${found}`);
}

/** Runs a computation, after those that make its inputs. */
export async function follow(
  engine: Engine,
  { method: id, params, inputs }: Computation,
  requested: string[],
  openFile: OpenFile,
): Promise<JobInfo> {
  const method = findById(METHODS, id, 'method');
  validate(method.params, params);

  async function datasetOf(name: string, input: RecipeInput): Promise<string | undefined> {
    if (!(name in method.inputs)) throw new InputError(`${id} takes no input "${name}".`);
    if ('sample' in input) return (await engine.addSample(input.sample))[input.index];
    if ('method' in input)
      return (await follow(engine, input, [input.output], openFile)).outputs[input.output];
    const kind = method.inputs[name].replace('?', '');
    return engine.datasets.add(onlyFitting(await openFile(input), input, kind));
  }

  const ids: Record<string, string> = {};
  for (const [name, input] of Object.entries(inputs)) {
    const dataset = await datasetOf(name, input);
    if (!dataset) throw new InputError(`The input "${name}" names an output that is not made.`);
    ids[name] = dataset;
  }
  return engine.run({ method: id, params, inputs: ids, requested });
}
