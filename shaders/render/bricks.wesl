// The least and greatest value that interpolation can give within each brick of a volume: those of
// its voxels, and of the voxels one step outside it.
//
// One thread for each brick.

import package::gpu::maths::isFinite;

struct Params {
  brickSize: vec3i,
  counts: vec3u,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var image: texture_3d<f32>;
@group(0) @binding(2) var ranges: texture_storage_3d<rg32float, write>;

@compute @workgroup_size(4, 4, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (any(id >= params.counts)) {
    return;
  }
  let first = max(vec3i(id) * params.brickSize - 1, vec3i(0));
  let last = min(vec3i(id + 1) * params.brickSize, vec3i(textureDimensions(image)) - 1);
  var range = vec2f(3e38, -3e38);
  for (var z = first.z; z <= last.z; z++) {
    for (var y = first.y; y <= last.y; y++) {
      for (var x = first.x; x <= last.x; x++) {
        let value = textureLoad(image, vec3i(x, y, z), 0).x;
        if (isFinite(value)) {
          range = vec2f(min(range.x, value), max(range.y, value));
        }
      }
    }
  }
  textureStore(ranges, id, vec4f(range, 0, 0));
}
