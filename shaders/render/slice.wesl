// One image in a slice view: the value on the plane, or its maximum or mean through a slab, is
// windowed and coloured. With DIFFERENCE, the level of the base image is taken from it first.
//
// One invocation for each pixel.

import package::gpu::maths::isFinite;
import package::gpu::sample::sampleVolume;
import package::render::palette::{colourAtLevel, isInside};

struct Cut {
  viewToIndex: mat3x4f,
  window: vec2f,
  samples: u32,
  stepMm: f32,
  maximum: u32,
  nearest: u32,
  vectors: u32,
}

struct Params {
  cut: Cut,
  baseCut: Cut,
  // Squares from the middle of the view to its edge; none for no checkerboard.
  checkers: vec2f,
  // Nothing is drawn left of this.
  leftEdge: f32,
  // The image has red, green and blue of its own.
  colours: u32,
  // The image is seen through, by `opacity` and its colour map.
  fused: u32,
  opacity: f32,
  // 1 hides what lies below, and 0 adds to it.
  cover: f32,
  gain: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var image: texture_3d<f32>;
@if(DIFFERENCE)
@group(0) @binding(2) var base: texture_3d<f32>;
@group(0) @binding(3) var palette: texture_2d<f32>;

// Where each component lies in the window, and in w whether there is any value here.
fn levelsAt(volume: texture_3d<f32>, cut: Cut, at: vec2f) -> vec4f {
  var sum = vec3f(0);
  var most = vec3f(-3e38);
  var count = 0.0;
  for (var i = 0u; i < cut.samples; i++) {
    let depthMm = (f32(i) - f32(cut.samples - 1) / 2) * cut.stepMm;
    let index = vec4f(at, depthMm, 1) * cut.viewToIndex;
    let texel = sampleVolume(volume, select(index, floor(index + 0.5), cut.nearest != 0)).xyz;
    let value = select(texel, vec3f(length(texel)), cut.vectors != 0);
    if (isInside(volume, index) && isFinite(value.x)) {
      sum += value;
      most = max(most, value);
      count += 1;
    }
  }
  let value = select(sum / max(count, 1), most, cut.maximum != 0 && count > 0);
  return vec4f((value - cut.window.x) / (cut.window.y - cut.window.x), min(count, 1));
}

fn pixel(at: vec2f) -> vec4f {
  let square = vec2i(floor(at * params.checkers));
  if (((square.x + square.y) & 1) != 0 || at.x < params.leftEdge) {
    return vec4f(0);
  }
  var levels = levelsAt(image, params.cut, at);
  @if(DIFFERENCE) {
    let below = levelsAt(base, params.baseCut, at);
    levels = vec4f(0.5 + params.gain * (levels.xyz - below.xyz), levels.w * below.w);
  }
  let own = vec4f(saturate(levels.xyz), 1);
  let colour = select(colourAtLevel(palette, levels.x), own, params.colours != 0);
  let opacity = select(1, colour.a * params.opacity * levels.w, params.fused != 0);
  return vec4f(colour.rgb * levels.w, params.cover) * opacity;
}
