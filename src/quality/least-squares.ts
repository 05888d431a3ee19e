/** The coefficients that best give `targets` from the terms in each of `rows`. NaN if they are not fixed. */
export function leastSquares(rows: readonly number[][], targets: readonly number[]): number[] {
  const terms = rows[0].length;
  const system = Array.from({ length: terms }, () => new Array<number>(terms + 1).fill(0));
  rows.forEach((row, sample) => {
    for (let i = 0; i < terms; i++) {
      for (let j = 0; j < terms; j++) system[i][j] += row[i] * row[j];
      system[i][terms] += row[i] * targets[sample];
    }
  });
  // The normal equations are positive definite, so elimination needs no pivoting.
  for (let pivot = 0; pivot < terms; pivot++) {
    for (const row of system.filter((_, index) => index !== pivot)) {
      const factor = row[pivot] / system[pivot][pivot];
      for (let j = pivot; j <= terms; j++) row[j] -= factor * system[pivot][j];
    }
  }
  return system.map((row, index) => row[terms] / row[index]);
}
