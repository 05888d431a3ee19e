import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { applyToPoint } from '../../core/affine';
import { indexToWorld } from '../../core/grid';
import { obliqueGrids } from '../../testing/arbitraries';
import { largestDifference } from '../../testing/measure';
import { survivesMutation } from '../../testing/mutate';
import { COLUMNS, dicom, numbered, ROWS, slice, structureSet, withoutMeta } from '../testing/dicom';
import { encodeJpeg, encodeLossless } from '../testing/encoders';
import { openAll, openFirst, valueNear } from '../testing/opening';
import { SYNTAX } from './instance';

const PIXELS = COLUMNS * ROWS;
const firstOfEachSlice = ({ data }) => [...data].filter((_, i) => i % PIXELS === 0);
const one = (attributes) => openFirst({ a: slice(0, undefined, attributes) });

describe('placement', () => {
  test('a series is never flipped or mirrored, whatever its names, numbers and orientation', () =>
    fc.assert(
      fc.asyncProperty(
        obliqueGrids,
        fc.shuffledSubarray([0, 1, 2, 3], { minLength: 4 }),
        async (grid, order) => {
          const world = (index) => applyToPoint(indexToWorld(grid), index);
          const [xx, xy, , yx, yy, , zx, zy] = grid.direction;
          const text = (values) => values.map((value) => value.toFixed(7));
          const files = order.map((z, InstanceNumber) =>
            slice(z, (x, y) => x + 10 * y + 100 * z, {
              InstanceNumber,
              ImagePositionPatient: text(world([0, 0, z])),
              ImageOrientationPatient: text([xx, yx, zx, xy, yy, zy]),
              PixelSpacing: text([grid.spacingMm[1], grid.spacingMm[0]]),
            }),
          );
          const volume = await openFirst(numbered(files));
          expect([
            valueNear(volume, world([5, 1, 0])),
            valueNear(volume, world([1, 3, 3])),
          ]).toEqual([15, 331]);
          expect(volume.notes).toBe('');
        },
      ),
      { seed: 1, numRuns: 15 },
    ));

  test('a tilted gantry shears the grid, and no value changes', async () => {
    const tilted = { ImageOrientationPatient: [1, 0, 0, 0, 0.8, -0.6] };
    const volume = await openFirst(
      numbered([0, 5, 10].map((z) => slice(z, (_, y) => z + y, tilted))),
    );
    expect(
      largestDifference(indexToWorld(volume.grid), [1, 0, 0, 0, 0, 1.6, 0, 0, 0, -1.2, 5, 0]),
    ).toBeLessThan(1e-9);
    expect(valueNear(volume, [0, 4.8, 10 - 3.6])).toBe(13);
    expect(volume.notes).toMatch(/tilted by 36.9°/);
  });

  test('uneven gaps are resampled, so that a ramp stays a ramp', async () => {
    const volume = await openFirst(
      numbered([0, 2, 4, 6, 12, 18].map((z) => slice(z, () => 10 * z))),
    );
    expect(firstOfEachSlice(volume)).toEqual([0, 20, 40, 60, 80, 100, 120, 140, 160, 180]);
    expect(volume.notes).toMatch(/from 2 to 6 mm apart/);
  });

  test('a slice that lies off the line is moved to its place', async () => {
    const files = [0, 2, 0].map((shift, z) =>
      slice(z, (x) => x + shift, { ImagePositionPatient: [shift, 0, z] }),
    );
    const volume = await openFirst(numbered(files));
    expect([0, 1, 2].map((z) => valueNear(volume, [4, 0, z]))).toEqual([4, 4, 4]);
  });

  test('slices that share a position are a time series, and copies are not', async () => {
    const files = [2, 0, 1].flatMap((t) =>
      [0, 1].map((z) => slice(z, () => 10 * t + z, { TriggerTime: 250 * t })),
    );
    const volume = await openFirst(numbered([...files, files[0]]));
    expect([volume.frames, volume.frameIntervalS, volume.notes]).toEqual([3, 0.25, '']);
    expect(firstOfEachSlice(volume)).toEqual([0, 1, 10, 11, 20, 21]);
  });

  test('an enhanced file has a position and a rescale for each frame', async () => {
    const volume = await one({
      NumberOfFrames: 3,
      ImagePositionPatient: undefined,
      SharedFunctionalGroupsSequence: [{ PixelMeasuresSequence: [{ PixelSpacing: [3, 4] }] }],
      PerFrameFunctionalGroupsSequence: [1, 3, 2].map((z) => ({
        PlanePositionSequence: [{ ImagePositionPatient: [0, 0, 5 * z] }],
        PixelValueTransformationSequence: [{ RescaleSlope: z / 2, RescaleIntercept: 1 }],
      })),
      pixels: new Int16Array(3 * PIXELS).fill(1),
    });
    expect([volume.grid.spacingMm, firstOfEachSlice(volume)]).toEqual([
      [4, 3, 5],
      [1.5, 2, 2.5],
    ]);
  });
});

describe('values', () => {
  test('any stored bits and rescale give the true value', () =>
    fc.assert(
      fc.asyncProperty(
        fc.uint16Array({ minLength: PIXELS, maxLength: PIXELS }),
        fc.constantFrom(10, 12, 16),
        fc.boolean(),
        fc.constantFrom([1, 0], [1, -1024], [1, 1024], [1, -32768], [2, 0], [0.25, -3]),
        async (pixels, bits, signed, [slope, intercept]) => {
          const stored = (word) =>
            Number((signed ? BigInt.asIntN : BigInt.asUintN)(bits, BigInt(word)));
          const { data } = await one({
            pixels,
            BitsStored: bits,
            PixelRepresentation: Number(signed),
            RescaleSlope: slope,
            RescaleIntercept: intercept,
          });
          expect([...data]).toEqual([...pixels].map((word) => stored(word) * slope + intercept));
        },
      ),
      { seed: 1, numRuns: 60 },
    ));

  test('each slice has its own rescale, and a late one may widen the type', async () => {
    const files = [-1000, 40000].map((RescaleIntercept, z) =>
      slice(z, () => 7, { RescaleIntercept }),
    );
    expect(firstOfEachSlice(await openFirst(numbered(files)))).toEqual([-993, 40007]);
  });

  test('MONOCHROME1 keeps its values and is marked', async () => {
    const { inverted, unit, window } = await one({
      PhotometricInterpretation: 'MONOCHROME1',
      WindowCenter: [40, 9],
      WindowWidth: [400, 9],
    });
    expect([inverted, unit, window]).toEqual([true, 'HU', [-160, 240]]);
  });

  const BYTES = { BitsAllocated: 8, BitsStored: 8, PixelRepresentation: 0, Columns: 2, Rows: 1 };
  const palette = (...levels) => Uint16Array.from(levels, (level) => level << 8).buffer;
  test.each([
    ['RGB', { SamplesPerPixel: 3, PlanarConfiguration: 1 }, [254, 254, 0, 0, 0, 0]],
    ['YBR_FULL', { SamplesPerPixel: 3 }, [76, 85, 255, 76, 85, 255]],
    ['YBR_FULL_422', { SamplesPerPixel: 3 }, [76, 76, 85, 255]],
    [
      'PALETTE COLOR',
      {
        _vrMap: { RedPaletteColorLookupTableDescriptor: 'US' },
        RedPaletteColorLookupTableDescriptor: [2, 5, 16],
        RedPaletteColorLookupTableData: palette(9, 254),
        GreenPaletteColorLookupTableData: palette(9, 0),
        BluePaletteColorLookupTableData: palette(9, 0),
      },
      [6, 7],
    ],
  ])('%s becomes RGB', async (PhotometricInterpretation, attributes, stored) => {
    const { content, data } = await one({
      ...BYTES,
      ...attributes,
      PhotometricInterpretation,
      pixels: Uint8Array.from(stored),
    });
    expect([content, ...data]).toEqual(['colour', 254, 0, 0, 254, 0, 0]);
  });

  test.each([1, 2, 3, 4, 5, 6, 7])(
    'lossless JPEG with predictor %i and restarts, in fragments',
    async (predictor) => {
      const [samples] = fc.sample(fc.int16Array({ minLength: PIXELS, maxLength: PIXELS }), {
        seed: predictor,
        numRuns: 1,
      });
      const bytes = encodeLossless(samples, COLUMNS, ROWS, predictor);
      const halves = [bytes.subarray(0, 40), bytes.subarray(40)];
      const { data } = await one({
        syntax: '1.2.840.10008.1.2.4.57',
        NumberOfFrames: 2,
        pixels: [...halves, ...halves],
      });
      expect([...data]).toEqual([...samples, ...samples]);
    },
  );

  test('12-bit JPEG, with a block that passes the edge', async () => {
    const [samples] = fc.sample(fc.uint16Array({ minLength: 55, maxLength: 55, max: 4095 }), {
      seed: 1,
      numRuns: 1,
    });
    const pixels = [encodeJpeg(samples, 11, 5, 12)];
    const stored = { Columns: 11, Rows: 5, BitsStored: 12, PixelRepresentation: 0 };
    const file = slice(0, undefined, { ...stored, syntax: '1.2.840.10008.1.2.4.51', pixels });
    expect(largestDifference((await openFirst({ file })).data, samples)).toBeLessThanOrEqual(2);
    await survivesMutation({ file }, 'file', 150);
  });
});

describe('folders', () => {
  const mixed = {
    ...numbered(
      [0, 1, 2].map((z) =>
        slice(z, undefined, {
          SeriesNumber: 2,
          SeriesDescription: 'Körper',
          SpecificCharacterSet: 'ISO_IR 192',
        }),
      ),
    ),
    ...numbered(
      [0, 1].map((z) =>
        withoutMeta(
          slice(z, undefined, {
            syntax: SYNTAX.implicit,
            SeriesNumber: 10,
            SeriesInstanceUID: '2.25.7',
          }),
        ),
      ),
      'other',
    ),
    'series/scout': slice(0, undefined, {
      SeriesNumber: 2,
      ImageOrientationPatient: [1, 0, 0, 0, 0, -1],
    }),
    'series/report': dicom({ Modality: 'SR' }),
    'README.txt': 'Not an image.',
    'series/Thumbs.db': new Uint8Array(2000),
  };

  test('the picker is offered each series, and stray files are passed over', async () => {
    let offered;
    const opened = await openAll(mixed, { ask: async ({ choices }) => ((offered = choices), [2]) });
    expect(
      offered.map(({ title, details, suggested }) => [title, details.at(-1), suggested]),
    ).toEqual([
      ['CT Körper', '6 × 4 × 3', true],
      ['CT series 2', '6 × 4 × 1', false],
      ['CT series 10', '6 × 4 × 2', false],
    ]);
    expect(opened.map(({ name, notes }) => [name, notes])).toEqual([['CT series 10', []]]);
  });

  test('with nobody to ask, the longest opens and the others are named', async () => {
    expect((await openFirst(mixed)).notes).toMatch(/"CT Körper" was opened, and 2 more not/);
  });

  test('a series with a file cut short is refused, and not filled in', async () => {
    const files = [slice(0), slice(1).subarray(0, -9), slice(2), slice(3)];
    await expect(openAll(numbered(files))).rejects.toThrow(/^series\/1: the file is cut short/);
  });
});

describe('label maps', () => {
  const ct = numbered([0, 2, 4].map((z) => slice(z)));
  const contours = structureSet({
    Spot: [[2, 0.5, 1, 1.5, 3]],
    Ring: [
      [2, -0.5, -1, 5.5, 7],
      [2, 2.5, 1, 4.5, 5],
    ],
  });
  const middle = ({ data }) => data.subarray(PIXELS, 2 * PIXELS).join('');

  test('contours take the grid of their series, with holes, and small ones on top', async () => {
    const [image, { data, notes }] = await openAll({ ...ct, contours });
    expect(data.grid).toEqual(image.data.grid);
    expect(middle(data)).toBe('222222' + '212002' + '222002' + '222222');
    expect(data.data.reduce((sum, value) => sum + (value > 0), 0)).toBe(20);
    expect(data.labels[1]).toEqual({ value: 2, name: 'Ring', colour: [255, 0, 10] });
    expect(notes[0].text).toMatch(/cover parts of: Ring/);
  });

  test('contours take the grid of an image that is open already', async () => {
    const image = await openFirst(ct);
    expect((await openFirst({ contours }, { references: [image] })).grid).toEqual(image.grid);
    expect((await openFirst({ contours })).notes).toMatch(/is not here/);
  });

  const frame = (segment, z) => ({
    PlanePositionSequence: [{ ImagePositionPatient: [0, 0, z] }],
    SegmentIdentificationSequence: [{ ReferencedSegmentNumber: segment }],
  });
  const segments = slice(0, undefined, {
    Modality: 'SEG',
    SeriesInstanceUID: '2.25.8',
    ...{
      BitsAllocated: 1,
      BitsStored: 1,
      PixelRepresentation: 0,
      NumberOfFrames: 2,
      SpacingBetweenSlices: 2,
    },
    SegmentSequence: [1, 2].map((SegmentNumber) => ({
      SegmentNumber,
      RecommendedDisplayCIELabValue: [34891, 53480, 50167],
    })),
    PerFrameFunctionalGroupsSequence: [frame(2, 4), frame(1, 0)],
    pixels: Uint8Array.of(0b10, 0, 0, 0b1, 0, 0),
  });

  test('a segmentation leaves its missing frames empty', async () => {
    const { grid, data, labels } = await openFirst({ segments });
    expect([grid.size[2], data[0], data[2 * PIXELS + 1], middle({ data })]).toEqual([
      3,
      1,
      2,
      '0'.repeat(PIXELS),
    ]);
    expect(largestDifference(labels[0].colour, [255, 0, 0])).toBeLessThanOrEqual(1);
  });

  test.each(Object.entries({ contours, segments }))('%s survive mutation', (name, file) =>
    survivesMutation({ [name]: file }, name, 200),
  );
});
