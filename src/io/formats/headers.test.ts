import { deflateSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { indexToWorld } from '../../core/grid';
import { largestDifference } from '../../testing/measure';
import { survivesMutation } from '../../testing/mutate';
import { joined, openFirst } from '../testing/opening';
import { packHeader } from './nifti-header';

const expectMap = ({ grid }, toWorld) =>
  expect(largestDifference(indexToWorld(grid), toWorld)).toBeLessThan(1e-5);

describe('NIfTI', () => {
  const nifti = (fields, data = Int16Array.of(1, 2)) =>
    openFirst({
      'a.nii': joined(
        packHeader({
          dim: [3, 2, 1, 1, 0, 0, 0, 0],
          intent: [0],
          dataTypeAndBits: [4, 16],
          pixdim: [-1, 2, 3, 4, 500],
          voxelOffset: [352],
          slopeAndIntercept: [NaN, NaN],
          units: [0],
          displayMaxAndMin: [],
          qformAndSformCodes: [1, 0],
          quaternionAndOffset: [0, 0, 1.00000012, 5, 6, 7],
          srow: [0, 1, 0, 10, 2, 0, 0, 20, 0, 0, 3, 30],
          ...fields,
        }),
        data,
      ),
    });

  test('a qform of a half turn, rounded past 1, is left-handed by its sign', async () => {
    expectMap(await nifti({}), [2, 0, 0, -5, 0, 3, 0, -6, 0, 0, -4, 7]);
  });

  test('the sform wins whatever the codes, with a warning if the two differ', async () => {
    const volume = await nifti({ qformAndSformCodes: [2, 1] });
    expectMap(volume, [0, -1, 0, -10, -2, 0, 0, -20, 0, 0, 3, 30]);
    expect(volume.notes).toMatch(/sform is used/);
  });

  test('with no form, the sides are said to be unknown', async () => {
    expect((await nifti({ qformAndSformCodes: [0, 0] })).notes).toMatch(/left and right/);
  });

  test('metres and milliseconds are converted', async () => {
    const { grid, frameIntervalS } = await nifti({ dim: [4, 1, 1, 1, 2], units: [1 | 16] });
    expect([grid.spacingMm[0], frameIntervalS]).toEqual([2000, 0.5]);
  });

  test.each([
    [[1, -1024], Int16Array.of(-1023, -1022)],
    [[30000, 0], Uint16Array.of(30000, 60000)],
    [[0.5, 1], Float32Array.of(1.5, 2)],
    [[0, 9], Int16Array.of(1, 2)],
  ])('scaling by %j', async (slopeAndIntercept, values) => {
    expect((await nifti({ slopeAndIntercept })).data).toEqual(values);
  });

  test.each([
    [1007, [1, 3, 5, 2, 4, 6]],
    [1006, [-1, -3, 5, -2, -4, 6]],
  ])('vectors of intent %i come in LPS', async (intent, values) => {
    const field = await nifti(
      { dim: [5, 2, 1, 1, 1, 3], intent: [intent] },
      Int16Array.of(1, 2, 3, 4, 5, 6),
    );
    expect([field.content, ...field.data]).toEqual(['vectors', ...values]);
  });
});

describe('NRRD', () => {
  const header = (...lines) =>
    ['NRRD0004', '# a: comment', 'type: unsigned char', ...lines, ''].join('\r\n');
  const PLAIN = ['dimension: 2', 'sizes: 2 2'];

  test.each([
    ['hex', { 'a.nrrd': header(...PLAIN, 'encoding: hex', '', '01 02\n0304') }],
    ['text', { 'a.nrrd': header(...PLAIN, 'encoding: ASCII', '', '1 2\n3 4') }],
    [
      'skipped bytes in gzip',
      {
        'a.nrrd': joined(
          header(...PLAIN, 'encoding: gz', 'byteskip: 1', ''),
          gzipSync(Buffer.of(9, 1, 2, 3, 4)),
        ),
      },
    ],
    [
      'a list',
      {
        'a.nhdr': header(...PLAIN, 'encoding: raw', 'data file: LIST', 'p', 'q r'),
        p: Buffer.of(1, 2),
        'q r': Buffer.of(3, 4),
      },
    ],
    [
      'a pattern',
      {
        'a.nhdr': header(...PLAIN, 'encoding: raw', 'datafile: p%02d 10 8 -2'),
        p10: Buffer.of(1, 2),
        p08: Buffer.of(3, 4),
      },
    ],
  ])('%s', async (_, files) => {
    expect([...(await openFirst(files)).data]).toEqual([1, 2, 3, 4]);
    await survivesMutation(files, Object.keys(files)[0], 60);
  });

  test('RAS becomes LPS, and a list axis becomes frames wherever it lies', async () => {
    const volume = await openFirst({
      'a.nrrd': header(
        'dimension: 4',
        'sizes: 2 2 1 1',
        'space: right-anterior-superior',
        'kinds: list domain domain domain',
        'space directions: none (0, 2, 0) (1,0,0) (0,0,3)',
        'space origin: (1,2,3)',
        'encoding: text',
        '',
        '1 3 2 4',
      ),
    });
    expect([volume.frames, ...volume.data]).toEqual([2, 1, 2, 3, 4]);
    expectMap(volume, [0, -1, 0, -1, -2, 0, 0, -2, 0, 0, 3, 3]);
  });
});

describe('MetaImage', () => {
  const header = (type, ...lines) =>
    ['\ufeffNDims = 2', 'DimSize = 2 2', `ElementType = ${type}`, ...lines, ''].join('\r\n');
  const LOCAL = 'ElementDataFile = LOCAL';

  test.each([
    ['text', { 'a.mha': header('MET_FLOAT', 'BinaryData = False', LOCAL, '1 2 3 4') }],
    [
      '64 bits',
      { 'a.mha': joined(header('MET_LONG_LONG', LOCAL), BigInt64Array.of(1n, 2n, 3n, 4n)) },
    ],
    [
      'big-endian',
      {
        'a.mha': joined(
          header('MET_SHORT', 'ElementByteOrderMSB = True', LOCAL),
          Buffer.of(0, 1, 0, 2, 0, 3, 0, 4),
        ),
      },
    ],
    [
      'compressed',
      {
        'a.mha': joined(
          header('MET_UCHAR', 'CompressedData = True', LOCAL),
          deflateSync(Buffer.of(1, 2, 3, 4)),
        ),
      },
    ],
    [
      'a list',
      {
        'a.mhd': header('MET_UCHAR', 'HeaderSize = -1', 'ElementDataFile = LIST', 'p', 'sub\\ü'),
        p: Buffer.of(9, 1, 2),
        'sub/ü': Buffer.of(3, 4),
      },
    ],
  ])('%s', async (_, files) => {
    expect([...(await openFirst(files)).data]).toEqual([1, 2, 3, 4]);
    await survivesMutation(files, Object.keys(files)[0], 60);
  });
});

describe('NumPy', () => {
  function npy(type, shape, data, fortran = 'False') {
    const text = `{'descr': '${type}', 'fortran_order': ${fortran}, 'shape': (${shape}), }\n`;
    return openFirst({
      'a.npy': joined([0x93], 'NUMPY', [1, 0], Uint16Array.of(text.length), text, data),
    });
  }

  test('either order gives the same image', async () => {
    const { grid, data } = await npy('|u1', '2, 3', Buffer.of(1, 4, 2, 5, 3, 6), 'True');
    expect([grid.size, [...data]]).toEqual([
      [3, 2, 1],
      [1, 2, 3, 4, 5, 6],
    ]);
  });

  test('half floats are widened', async () => {
    expect([...(await npy('<f2', '3,', Uint16Array.of(0x3e00, 0xc000, 1))).data]).toEqual([
      1.5,
      -2,
      2 ** -24,
    ]);
  });

  test('pickled objects are refused', () =>
    expect(npy('|O', '1,', 'x')).rejects.toThrow(/type O holds no image/));
});
