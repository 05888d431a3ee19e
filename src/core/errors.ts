/** A fault in what the user gave or asked for. Its message is written for them and shown as it is. */
export class InputError extends Error {
  override name = 'InputError';
}

/** An `InputError` whose message already starts with the file that it is about. */
export class FileError extends InputError {
  constructor(
    readonly path: string,
    reason: string,
    options?: ErrorOptions,
  ) {
    super(`${path}: ${reason}`, options);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Runs `work`, and names `path` in any failure that does not name a file yet. */
export async function aboutFile<T>(path: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof FileError
      ? error
      : new FileError(path, messageOf(error), { cause: error });
  }
}
