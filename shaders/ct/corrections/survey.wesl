// Gathers three means over the views, for each detector pixel with the line integral p:
//
//   MEAN        p
//   DEVIATION   (p - the median of the seven pixels around it in its row)^2
//   ROUGHNESS   (p - the mean of its two neighbours)^2
//
// An edge of the object leaves the deviation at zero, and a faulty pixel does not.
//
// One thread for each pixel, which goes through a batch of views.

const MEAN = 0;
const DEVIATION = 1;
const ROUGHNESS = 2;

struct Params {
  firstLayer: u32,
  count: u32,
  // One over the number of views in the scan.
  perView: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var lines: texture_2d_array<f32>;
@group(0) @binding(2) var survey: texture_storage_2d_array<r32float, read_write>;

fn threeInOrder(v: vec3f) -> vec3f {
  let low = min(v.x, v.y);
  let high = max(v.x, v.y);
  return vec3f(min(low, v.z), clamp(v.z, low, high), max(high, v.z));
}

// Pairing two ordered triples head to tail splits them into the lower three and the upper three.
fn medianOfSeven(left: vec3f, own: f32, right: vec3f) -> f32 {
  let rising = threeInOrder(left);
  let falling = threeInOrder(right).zyx;
  return clamp(own, threeInOrder(min(rising, falling)).z, threeInOrder(max(rising, falling)).x);
}

@compute @workgroup_size(32, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let size = textureDimensions(survey);
  if (any(id.xy >= size)) {
    return;
  }
  var sums = vec3f();
  for (var layer = params.firstLayer; layer < params.firstLayer + params.count; layer++) {
    let own = textureLoad(lines, id.xy, layer, 0).x;
    var left: vec3f;
    var right: vec3f;
    for (var i = 0u; i < 3; i++) {
      left[i] = textureLoad(lines, vec2u(max(id.x, i + 1) - i - 1, id.y), layer, 0).x;
      right[i] = textureLoad(lines, vec2u(min(id.x + i + 1, size.x - 1), id.y), layer, 0).x;
    }
    let deviation = own - medianOfSeven(left, own, right);
    let roughness = own - (left.x + right.x) / 2;
    sums[MEAN] += own;
    sums[DEVIATION] += deviation * deviation;
    sums[ROUGHNESS] += roughness * roughness;
  }
  for (var layer = 0; layer < 3; layer++) {
    textureStore(survey, id.xy, layer, textureLoad(survey, id.xy, layer) + sums[layer] * params.perView);
  }
}
