import { createAlgebra } from '../algebra';
import { copyVector, createVector, volumeSpace } from '../vector';
import { upload } from './vectors';

/** A stack of diagonal matrices, each of which is a subset. It has nothing to do with any scanner. */
export async function stackedDiagonals(gpu, size, diagonals) {
  const domain = volumeSpace(size);
  const algebra = await createAlgebra(gpu, domain);
  const term = createVector(gpu, domain);
  const operatorOf = (blocks) => ({
    domain,
    range: { layered: false, parts: blocks.map(() => size) },
    *forward(x, y) {
      for (const [part, { entries }] of blocks.entries()) {
        copyVector(gpu, x, [y[part]]);
        yield algebra.multiply([y[part]], entries);
      }
    },
    *adjoint(y, x) {
      yield algebra.fill(x, 0);
      for (const [part, { negated }] of blocks.entries()) {
        copyVector(gpu, [y[part]], term);
        yield algebra.multiply(term, negated) + algebra.subtractFrom(term, x);
        copyVector(gpu, term, x);
      }
    },
  });
  const blocks = diagonals.map((values) => ({
    entries: upload(gpu, domain, values),
    negated: upload(
      gpu,
      domain,
      values.map((value) => -value),
    ),
  }));
  return { ...operatorOf(blocks), subsets: blocks.map((block) => operatorOf([block])) };
}
