import fc from 'fast-check';

export const between = (min, max) => fc.double({ min, max, noNaN: true });

const three = (part) => fc.tuple(part, part, part);

function rotation([a, b, c], mirrored) {
  const [ca, sa, cb, sb, cc, sc] = [a, b, c].flatMap((angle) => [Math.cos(angle), Math.sin(angle)]);
  return [
    [ca * cb, ca * sb * sc - sa * cc, ca * sb * cc + sa * sc],
    [sa * cb, sa * sb * sc + ca * cc, sa * sb * cc - ca * sc],
    [-sb, cb * sc, cb * cc],
  ].flatMap(([x, y, z]) => [x, y, mirrored ? -z : z]);
}

/** Small anisotropic grids, turned any way, left- or right-handed. */
export const obliqueGrids = fc.record({
  size: three(fc.integer({ min: 2, max: 7 })),
  spacingMm: three(between(0.2, 5)),
  originMm: three(between(-300, 300)),
  direction: fc
    .tuple(
      three(fc.integer({ min: -180, max: 180 }).map((deg) => (deg * Math.PI) / 180)),
      fc.boolean(),
    )
    .map((turn) => rotation(...turn)),
});
