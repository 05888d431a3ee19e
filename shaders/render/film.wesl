// Shows a film that is as large as the view.
//
// One invocation for each pixel.

struct Params {
  size: vec2f,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var film: texture_2d<f32>;

fn pixel(at: vec2f) -> vec4f {
  return textureLoad(film, vec2u(vec2f(1 + at.x, 1 - at.y) * params.size / 2), 0);
}
