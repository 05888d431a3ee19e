// A Gaussian along one axis, which may also shorten that axis:
//   result(i) = sum_j g(j - c) source(j) / sum_j g(j - c),  c = (i + 1/2) ratio - 1/2.
// The ratio of neighbouring weights is itself geometric, so a tap costs two products and no exp.
//
// One thread for each voxel of the result.

struct Params {
  // 1 along the axis, and 0 along the others.
  along: vec3i,
  radius: i32,
  ratio: f32,
  // 1 / (2 sigma^2), in source voxels.
  sharpness: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var source: texture_3d<f32>;
@if(VECTORS)
@group(0) @binding(2) var result: texture_storage_3d<rgba32float, write>;
@else
@group(0) @binding(2) var result: texture_storage_3d<r32float, write>;

@compute @workgroup_size(16, 4, 1)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (any(id >= textureDimensions(result))) {
    return;
  }
  let line = vec3i(id) * (1 - params.along);
  let last = dot(vec3i(textureDimensions(source)), params.along) - 1;
  let centre = (f32(dot(vec3i(id), params.along)) + 0.5) * params.ratio - 0.5;
  let first = i32(floor(centre + 0.5)) - params.radius;
  let offset = f32(first) - centre;
  var weight = exp(-params.sharpness * offset * offset);
  var growth = exp(-params.sharpness * (2 * offset + 1));
  let decay = exp(-2 * params.sharpness);
  var sum = vec4f();
  var total = 0.0;
  for (var tap = 0; tap <= 2 * params.radius; tap++) {
    let index = clamp(first + tap, 0, last);
    let value = textureLoad(source, line + index * params.along, 0);
    @if(ZERO_OUTSIDE)
    sum += select(0, weight, index == first + tap) * value;
    @else
    sum += weight * value;
    total += weight;
    weight *= growth;
    growth *= decay;
  }
  textureStore(result, id, sum / total);
}
