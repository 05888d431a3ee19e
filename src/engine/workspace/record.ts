import { InputError } from '../../core/errors';
import {
  bytesOf,
  SAMPLE_ARRAYS,
  sampleTypeOf,
  type Samples,
  type SampleType,
} from '../../core/samples';

/*
 * A record is a JSON value with typed arrays in it:
 *
 *   <length of the index in bytes> <its SHA-256>\n
 *   the index: {"arrays": [{"type", "bytes", "sha256"}, …], "value": <JSON text>}
 *   the arrays, one after another, little-endian
 *
 * In the value, {"$array": N} stands for array N.
 */

interface Index {
  arrays: { type: SampleType; bytes: number; sha256: string }[];
  value: string;
}

const LONGEST_FIRST_LINE = 96;

async function sha256(bytes: BufferSource): Promise<string> {
  const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

export async function packRecord(value: unknown): Promise<Blob> {
  const arrays: Samples[] = [];
  const json = JSON.stringify(value, (_, part) =>
    ArrayBuffer.isView(part) ? { $array: arrays.push(part as Samples) - 1 } : part,
  );
  const index: Index = { arrays: [], value: json };
  for (const array of arrays) {
    const type = sampleTypeOf(array);
    index.arrays.push({ type, bytes: array.byteLength, sha256: await sha256(bytesOf(array)) });
  }
  const indexBytes = new TextEncoder().encode(JSON.stringify(index));
  const firstLine = `${indexBytes.length} ${await sha256(indexBytes)}\n`;
  return new Blob([firstLine, indexBytes, ...arrays.map(bytesOf)]);
}

const damaged = (how: string): InputError => new InputError(`the workspace is damaged: ${how}`);

/** Reads the record at the start of `blob`, and gives what follows it as `rest`. */
export async function unpackRecord(blob: Blob): Promise<{ value: unknown; rest: Blob }> {
  if (blob.size === 0) throw damaged('it is cut short');
  const firstLine = /^(\d+) (\w{64})\n/.exec(await blob.slice(0, LONGEST_FIRST_LINE).text());
  if (!firstLine) throw damaged('a part of it cannot be found');
  let offset = firstLine[0].length;

  async function take(length: number, digest: string): Promise<ArrayBuffer> {
    if (offset + length > blob.size) throw damaged('it is cut short');
    const bytes = await blob.slice(offset, (offset += length)).arrayBuffer();
    if ((await sha256(bytes)) !== digest) throw damaged('its contents do not match their checksum');
    return bytes;
  }

  const index: Index = JSON.parse(
    new TextDecoder().decode(await take(Number(firstLine[1]), firstLine[2])),
  );
  const arrays: Samples[] = [];
  for (const { type, bytes, sha256: digest } of index.arrays) {
    arrays.push(new SAMPLE_ARRAYS[type](await take(bytes, digest)));
  }
  const value = JSON.parse(index.value, (_, part) =>
    typeof part?.$array === 'number' ? arrays[part.$array] : part,
  );
  return { value, rest: blob.slice(offset) };
}
