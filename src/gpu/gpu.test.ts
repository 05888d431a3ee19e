import { expect, test } from 'vitest';
import { testEngine } from '../testing/engine';

const { gpu } = await testEngine({ minimal: true, budgetBytes: 64 << 20 });

test.each([[[1, 1, 1]], [[7, 5, 3]], [[64, 3, 2]], [[301, 299, 67]]])(
  'a texture of %j comes back as it was written',
  (size) =>
    gpu.withScope(async (scope) => {
      const data = new Float32Array(size[0] * size[1] * size[2]).map((_, i) => i);
      const texture = scope.texture(size);
      scope.write(texture, data);
      expect(Buffer.from(await scope.read(texture)).equals(Buffer.from(data.buffer))).toBe(true);
    }),
);

test('buffers that are filled in a run keep their order and content', () =>
  gpu.withScope(async (scope) => {
    const reads = [];
    for (let turn = 0; turn < 40; turn++) {
      const data = new Uint8Array(turn < 37 ? 300_001 : 400_000).fill(turn + 1);
      const target = scope.buffer(data.length);
      await scope.device.transfers.fill(target, data);
      reads.push(scope.read(target).then((read) => Buffer.from(read, 0, data.length).equals(data)));
    }
    expect(await Promise.all(reads)).toEqual(Array(40).fill(true));
  }));

test('a scope frees all but what was adopted', () => {
  const outer = gpu.scope();
  const inner = outer.scope();
  inner.scope().buffer(400);
  outer.adopt(inner.buffer(40));
  inner.dispose();
  expect(gpu.device.allocatedBytes).toBe(40);
  outer.dispose();
  expect(gpu.device.allocatedBytes).toBe(0);
});

test('a large texture that is used again starts at zero', async () => {
  const first = gpu.texture([150, 100, 90]);
  gpu.write(first, new Float32Array(150 * 100 * 90).fill(1));
  gpu.free(first);
  const second = gpu.texture([150, 100, 90]);
  expect(second.handle).toBe(first.handle);
  expect(new Float32Array(await gpu.read(second)).includes(1)).toBe(false);
  await expect(gpu.read(first)).rejects.toThrow('replaced');
  gpu.free(second);
});

test('what exceeds the budget or the limits is refused with the figures', () => {
  expect(() => gpu.texture([512, 512, 512])).toThrow(/512 MiB.*64 MiB/);
  expect(() => gpu.texture([4000, 1, 1])).toThrow(/4000 × 1 × 1.*2048/);
});

test('batches cover the work once, and grow while they are quick', () => {
  const batches = [...gpu.batches({ kind: 'test', items: 1000, cost: 1e9, maxBatch: 100 })];
  const items = batches.flatMap(({ first, count }) =>
    Array.from({ length: count }, (_, i) => first + i),
  );
  expect(items).toEqual([...Array(1000).keys()]);
  expect([batches[0].count, Math.max(...batches.map(({ count }) => count))]).toEqual([1, 100]);
});
