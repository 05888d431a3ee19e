import { closeSync, openSync, readSync, rmSync, statSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { plainGrid } from '../core/grid';
import { bytesOf } from '../core/samples';
import { makeVolume } from '../core/volume';
import { metaImageHeader } from '../io/formats/metaimage';
import { tomolux } from '../testing/cli';
import { scratchFolder } from '../testing/files';

const SIZE = [1024, 1024, 520];
const BYTES = 4 * SIZE[0] * SIZE[1] * SIZE[2];

test('a file of over 2 GiB is read and written to its last voxel', () => {
  const [source, target] = ['in.mha', 'out.nii'].map((name) => join(scratchFolder(), name));
  // The source is sparse: zeros, and a last voxel of 7.
  const header = metaImageHeader(makeVolume(plainGrid(SIZE), new Float32Array()), 'LOCAL');
  const written = openSync(source, 'w');
  writeSync(written, header);
  writeSync(written, bytesOf(Float32Array.of(7)), 0, 4, header.length + BYTES - 4);
  closeSync(written);

  const { status, stderr } = tomolux(['convert', source, target]);
  expect(status, stderr).toBe(0);
  const { size } = statSync(target);
  const last = new Float32Array(2);
  const read = openSync(target, 'r');
  readSync(read, last, 0, 8, size - 8);
  closeSync(read);
  rmSync(target);
  expect([size - BYTES, ...last]).toEqual([352, 0, 7]);
});
