// A label map in a slice view. A pixel is on the outline if one of its four neighbours, an outline's
// width away on the screen, has another label.
//
// One invocation for each pixel.

import package::render::palette::{labelAt, labelColour};

struct Params {
  viewToIndex: mat3x4f,
  outlineWidth: vec2f,
  fillOpacity: f32,
  outlineOpacity: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var labels: texture_3d<f32>;
@group(0) @binding(2) var labelColours: texture_2d<f32>;

fn labelInView(at: vec2f) -> u32 {
  return labelAt(labels, vec4f(at, 0, 1) * params.viewToIndex);
}

fn pixel(at: vec2f) -> vec4f {
  let label = labelInView(at);
  var towards = vec2f(1, 0);
  var onEdge = false;
  for (var side = 0; side < 4 && label != 0; side++) {
    onEdge |= labelInView(at + towards * params.outlineWidth) != label;
    towards = vec2f(-towards.y, towards.x);
  }
  let colour = labelColour(labelColours, label);
  return vec4f(colour.rgb, 1) * colour.a * select(params.fillOpacity, params.outlineOpacity, onEdge);
}
