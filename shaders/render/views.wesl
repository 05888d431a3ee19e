// The colour of one pixel of a slice view, and of the 3D view. `viewToIndex` takes a point of the
// view (see view-plane.ts) to voxel indices.

import package::gpu::sample::interpolateVolume;

const MAX_STEPS = 1024;
const BACKGROUND = vec3f(0);

// Where a voxel lies in the window: 0 at its low end and 1 at its high end.
fn level(image: texture_3d<f32>, index: vec3f, window: vec2f) -> f32 {
  return (interpolateVolume(image, index).x - window.x) / (window.y - window.x);
}

fn drawSlice(image: texture_3d<f32>, at: vec2f, viewToIndex: mat4x4f, window: vec2f) -> vec3f {
  let index = (viewToIndex * vec4f(at, 0, 1)).xyz;
  if (any(index < vec3f(-0.5)) || any(index > vec3f(textureDimensions(image)) - 0.5)) {
    return BACKGROUND;
  }
  return vec3f(saturate(level(image, index, window)));
}

// Composites front to back along a parallel ray, a voxel at a step.
fn drawVolume(image: texture_3d<f32>, at: vec2f, viewToIndex: mat4x4f, window: vec2f) -> vec3f {
  let size = vec3f(textureDimensions(image));
  let start = (viewToIndex * vec4f(at, 0, 1)).xyz;
  let step = normalize(viewToIndex[2].xyz + 1e-7);
  let toLow = (-0.5 - start) / step;
  let toHigh = (size - 0.5 - start) / step;
  let entries = min(toLow, toHigh);
  let exits = max(toLow, toHigh);
  let entry = max(entries.x, max(entries.y, entries.z));
  let steps = min(i32(min(exits.x, min(exits.y, exits.z)) - entry), MAX_STEPS);

  var colour = vec3f(0);
  var clear = 1.0;
  for (var i = 0; i < steps && clear > 0.02; i++) {
    let index = start + (entry + f32(i)) * step;
    let value = level(image, index, window);
    let opacity = smoothstep(0.62, 0.9, value);
    if (opacity > 0) {
      let slope = vec3f(
        level(image, index + vec3f(1, 0, 0), window),
        level(image, index + vec3f(0, 1, 0), window),
        level(image, index + vec3f(0, 0, 1), window),
      ) - value;
      let light = 0.2 + 0.8 * abs(dot(normalize(slope + 1e-9), step));
      colour += clear * opacity * light * vec3f(0.96, 0.91, 0.82);
      clear *= 1 - opacity;
    }
  }
  return colour + clear * BACKGROUND;
}
