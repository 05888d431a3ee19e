import fc from 'fast-check';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { filesFor, writeFiles } from '../cli/disk';
import { voxelCount } from '../core/grid';
import { makeVolume } from '../core/volume';
import { obliqueGrids } from '../testing/arbitraries';
import { scratchFolder } from '../testing/files';
import { readWithItk } from '../testing/itk';
import { largestDifference } from '../testing/measure';

const folder = scratchFolder();

test.each(['.nii', '.nii.gz', '.nrrd', '.mha', '.mhd'])('ITK reads %s back the same', (extension) =>
  fc.assert(
    fc.asyncProperty(
      obliqueGrids,
      fc.constantFrom(Float32Array, Int16Array),
      async (grid, Type) => {
        const data = new Type(voxelCount(grid)).map((_, i) => 3 * i - 20);
        const path = join(folder, `volume${extension}`);
        await writeFiles(await filesFor(makeVolume(grid, data), path));
        const image = await readWithItk(path);
        expect(image.size).toEqual(grid.size);
        expect(image.data).toEqual(data);
        expect(largestDifference(image.spacing, grid.spacingMm)).toBeLessThan(1e-5);
        expect(largestDifference(image.origin, grid.originMm)).toBeLessThan(1e-4);
        expect(largestDifference(image.direction, grid.direction)).toBeLessThan(1e-5);
      },
    ),
    { seed: 1, numRuns: 6 },
  ),
);
