// Weights each row of a view and convolves it with the ramp filter, by FFT.
//
// The row is padded with zeros to L = PHASES * M samples, at least twice its length, so that the
// convolution does not wrap. Only M points fit in workgroup memory, so the spectrum is taken in
// PHASES interleaved parts. With w = exp(-2 pi i / L), and n running over the real samples only:
//
//   X[PHASES k + p] = FFT_M(the sum of x[n] w^(p n) over all n of one remainder modulo M)[k]
//   y[n] = the sum over p of w^(-p n) IFFT_M(H[PHASES k + p] X[PHASES k + p])[n mod M]
//
// H is real and even, so two rows go through at once as the real and imaginary parts.
//
// One workgroup for each pair of rows (x) of each view (y). Thread j of THREADS = M / 4 holds the
// samples j, j + THREADS, j + 2 THREADS and so on.

import package::gpu::maths::{complexProduct, conjugate};
import constants::{THREADS, PASSES, PHASES, COLUMNS};

const M = 4u * THREADS;
const HELD = (COLUMNS + THREADS - 1u) / THREADS;

struct Params {
  centre: vec2f,
  // The pixel pitch over the distance from source to detector.
  tangentPerPixel: vec2f,
  rows: u32,
  firstPair: u32,
  firstLayer: u32,
  firstView: u32,
  firstTarget: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var lines: texture_2d_array<f32>;
// For each column of each view of the scan.
@group(0) @binding(2) var<storage> rayWeights: array<f32>;
// H[PHASES k + p] at p M + k, with the scale of the inverse transform.
@group(0) @binding(3) var<storage> response: array<f32>;
// exp(-2 pi i k / (4 s)) at s + k, for each power of four s.
@group(0) @binding(4) var<storage> twiddles: array<vec2f>;
// w^(p n) at p HELD THREADS + n.
@group(0) @binding(5) var<storage> shifts: array<vec2f>;
// One column wider on each side, where it stays zero.
@group(0) @binding(6) var filtered: texture_storage_2d_array<r32float, write>;

// Two halves, used in turn, so that an exchange needs one barrier.
var<workgroup> exchange: array<vec2f, 2 * M>;

// Spreads the strided writes of the first two exchanges over the memory banks. Without it the
// whole kernel takes three times as long.
fn slot(index: u32) -> u32 {
  return index ^ (((index >> 4) & 3) * 5);
}

fn butterfly(v: mat4x2f) -> mat4x2f {
  let evenSum = v[0] + v[2];
  let evenDifference = v[0] - v[2];
  let oddSum = v[1] + v[3];
  let oddTurned = vec2f(v[1].y - v[3].y, v[3].x - v[1].x);
  return mat4x2f(
    evenSum + oddSum,
    evenDifference + oddTurned,
    evenSum - oddSum,
    evenDifference - oddTurned,
  );
}

// Joins transforms of 4^stage points in fours. `parity` is that of the exchanges before stage 1.
fn join(v: mat4x2f, thread: u32, stage: u32, parity: u32) -> mat4x2f {
  let half = ((stage + parity) & 1) * M;
  let stride = 1u << (2 * stage - 2);
  let within = thread & (stride - 1);
  let start = half + 4 * (thread - within) + within;
  let w1 = twiddles[4 * stride + (thread & (4 * stride - 1))];
  let w2 = complexProduct(w1, w1);
  exchange[slot(start)] = v[0];
  exchange[slot(start + stride)] = v[1];
  exchange[slot(start + 2 * stride)] = v[2];
  exchange[slot(start + 3 * stride)] = v[3];
  workgroupBarrier();
  return butterfly(mat4x2f(
    exchange[slot(half + thread)],
    complexProduct(exchange[slot(half + thread + THREADS)], w1),
    complexProduct(exchange[slot(half + thread + 2 * THREADS)], w2),
    complexProduct(exchange[slot(half + thread + 3 * THREADS)], complexProduct(w1, w2)),
  ));
}

// Stockham's radix-4 transform, in natural order. The stages are written out, because drivers do
// not unroll a loop with a barrier in it.
fn fft(points: mat4x2f, thread: u32, parity: u32) -> mat4x2f {
  var v = butterfly(points);
  v = join(v, thread, 1, parity);
  if (PASSES > 2) {
    v = join(v, thread, 2, parity);
  }
  if (PASSES > 3) {
    v = join(v, thread, 3, parity);
  }
  if (PASSES > 4) {
    v = join(v, thread, 4, parity);
  }
  return v;
}

// A line integral times the cosine of its ray's angle to the central ray.
fn weighted(pixel: vec2u, view: u32) -> f32 {
  let tangent = (vec2f(pixel) - params.centre) * params.tangentPerPixel;
  let line = textureLoad(lines, pixel, params.firstLayer + view, 0).x;
  return line * inverseSqrt(1 + dot(tangent, tangent));
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let rows = min(2 * (params.firstPair + group.x) + vec2u(0, 1), vec2u(params.rows - 1));
  let view = group.y;
  let layer = params.firstTarget + view;

  var x: array<vec2f, HELD>;
  for (var i = 0u; i < HELD; i++) {
    let n = thread + i * THREADS;
    if (n < COLUMNS) {
      let pair = vec2f(weighted(vec2u(n, rows.x), view), weighted(vec2u(n, rows.y), view));
      x[i] = pair * rayWeights[(params.firstView + view) * COLUMNS + n];
    }
  }

  var y: array<vec2f, HELD>;
  for (var phase = 0u; phase < PHASES; phase++) {
    var shift: array<vec2f, HELD>;
    var v = mat4x2f();
    for (var i = 0u; i < HELD; i++) {
      shift[i] = shifts[(phase * HELD + i) * THREADS + thread];
      v[i % 4] += complexProduct(x[i], shift[i]);
    }
    v = fft(v, thread, 0);
    // The inverse transform is the forward one between two conjugations.
    for (var r = 0u; r < 4; r++) {
      v[r] = conjugate(v[r]) * response[phase * M + r * THREADS + thread];
    }
    v = fft(v, thread, PASSES - 1);
    for (var i = 0u; i < HELD; i++) {
      y[i] += conjugate(complexProduct(v[i % 4], shift[i]));
    }
  }

  for (var i = 0u; i < HELD; i++) {
    let n = thread + i * THREADS;
    if (n < COLUMNS) {
      textureStore(filtered, vec2u(n + 1, rows.x), layer, vec4f(y[i].x));
      if (rows.y > rows.x) {
        textureStore(filtered, vec2u(n + 1, rows.y), layer, vec4f(y[i].y));
      }
    }
  }
}
