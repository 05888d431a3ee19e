// Turns detector values into line integrals: p = -ln((I - dark) / (flat - dark)).
//
// A pixel with no usable value (zero, dead, or not a number) takes the mean of the nearest usable
// pixels in its row. Where there are none, the beam is taken to be blocked.
//
// One thread for each pixel of one view.

import package::gpu::maths::isFinite;
import constants::BITS;

struct Params {
  size: vec2u,
  layer: u32,
  // Stands in for a missing flat frame.
  air: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
// The view as the detector wrote it: unsigned integers of 8 or 16 bits, or floats.
@group(0) @binding(1) var<storage> stored: array<u32>;
@group(0) @binding(2) var<storage> flat: array<f32>;
@group(0) @binding(3) var<storage> dark: array<f32>;
@group(0) @binding(4) var lines: texture_storage_2d_array<r32float, write>;

const REACH = 3;
const LEAST_TRANSMISSION = 1e-5;

struct Reading {
  line: f32,
  usable: bool,
}

fn storedValue(pixel: u32) -> f32 {
  let perWord = 32u / BITS;
  let word = stored[pixel / perWord];
  if (BITS == 32) {
    return bitcast<f32>(word);
  }
  return f32(extractBits(word, pixel % perWord * BITS, BITS));
}

@if(INTENSITY)
fn reading(pixel: u32) -> Reading {
  var signal = storedValue(pixel);
  @if(FLAT)
  var open = flat[pixel];
  @else
  var open = params.air;
  @if(DARK) {
    signal -= dark[pixel];
    open -= dark[pixel];
  }
  if (!isFinite(signal) || !isFinite(open) || signal <= 0 || open <= 0) {
    return Reading(-log(LEAST_TRANSMISSION), false);
  }
  return Reading(log(open) - log(signal), true);
}
@else
fn reading(pixel: u32) -> Reading {
  let line = storedValue(pixel);
  if (!isFinite(line)) {
    return Reading(0, false);
  }
  return Reading(line, true);
}

@compute @workgroup_size(32, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= params.size)) {
    return;
  }
  let rowStart = id.y * params.size.x;
  var own = reading(rowStart + id.x);
  for (var step = 1; step <= REACH && !own.usable; step++) {
    let left = reading(rowStart + u32(max(i32(id.x) - step, 0)));
    let right = reading(rowStart + min(id.x + u32(step), params.size.x - 1));
    let share = vec2f(f32(left.usable), f32(right.usable));
    if (left.usable || right.usable) {
      own = Reading(dot(share, vec2f(left.line, right.line)) / (share.x + share.y), true);
    }
  }
  textureStore(lines, id.xy, params.layer, vec4f(own.line));
}
