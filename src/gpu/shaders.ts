import { link } from 'wesl';

const files = import.meta.glob<string>('../../shaders/**/*.wesl', {
  query: '?raw',
  import: 'default',
  eager: true,
});

const sources = Object.fromEntries(
  Object.entries(files).map(([path, text]) => [path.replace('../../shaders/', ''), text]),
);

export interface ShaderOptions {
  /** Conditions for `@if`. */
  flags?: Record<string, boolean>;
  /** Values for `import constants::NAME`. */
  constants?: Record<string, number | string>;
}

/** The WGSL of `shaders/<name>.wesl` with its imports. */
export async function linkShader(name: string, options: ShaderOptions = {}): Promise<string> {
  const linked = await link({
    weslSrc: sources,
    rootModuleName: name,
    conditions: options.flags,
    constants: options.constants,
  });
  return linked.dest;
}
