// The exact adjoint of the matched forward projector: f += the sum over rays of a p, where a is the
// entry of its matrix for that ray and this voxel.
//
// One thread for each voxel. It gathers from the pixels in its shadow, so nothing is atomic and
// the order of the sum is fixed.

import super::rays::{flatGradients, pixelOf, rays, trackOf};
import super::weights::weightOf;
import constants::GROUP_Z;

struct Params {
  firstSlice: u32,
  // 1 adds to the volume, and 0 replaces it.
  adding: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var lines: texture_2d_array<f32>;
@group(0) @binding(2) var volume: texture_storage_3d<r32float, read_write>;

fn total(values: vec3f) -> f32 {
  return values.x + values.y + values.z;
}

// How far a flat coordinate changes over the square of ±1 voxel in a plane across any of `axes`.
fn reachOf(gradient: vec3f, axes: vec3<bool>) -> f32 {
  let reach = select(vec3f(0), total(abs(gradient)) - abs(gradient), axes);
  return max(reach.x, max(reach.y, reach.z));
}

// The least and the greatest column and row whose rays may have weight in a voxel.
fn shadowOf(toFlat: mat3x4f, voxel: vec3f, last: vec2f) -> vec4f {
  let projected = vec4f(voxel, 1) * toFlat;
  let depthChange = total(abs(toFlat[2].xyz));
  if (projected.z < 8 * depthChange) {
    return select(vec4f(0, 0, last), vec4f(0, 0, -1, -1), projected.z < -depthChange);
  }
  let flat = projected.xy / projected.z;
  let gradients = flatGradients(toFlat, flat, projected.z - depthChange);
  // Near a diagonal, the rays around the voxel's own may cross another set of planes.
  let along = abs(cross(gradients[0], gradients[1]));
  let margin = 0.99 - 4 * depthChange / projected.z;
  let axes = along >= vec3f(margin * max(along.x, max(along.y, along.z)));
  let reach = vec2f(reachOf(gradients[0], axes), reachOf(gradients[1], axes));
  // A curved detector bends the sides of this box, so all four corners count.
  let other = vec2f(reach.x, -reach.y);
  let low = min(pixelOf(flat - reach), pixelOf(flat + other));
  let high = max(pixelOf(flat + reach), pixelOf(flat - other));
  return vec4f(max(ceil(low), vec2f(0)), min(floor(high), last));
}

@compute @workgroup_size(8, 8, GROUP_Z)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let size = textureDimensions(volume);
  let voxel = id + vec3u(0, 0, params.firstSlice);
  if (any(voxel >= size)) {
    return;
  }
  let last = vec2f(textureDimensions(lines)) - 1;
  var sum = select(0, textureLoad(volume, voxel).x, params.adding == 1);
  for (var view = 0u; view < rays.count; view++) {
    let shadow = shadowOf(rays.views[view].toFlat, vec3f(voxel), last);
    for (var row = shadow.y; row <= shadow.w; row += 1) {
      for (var column = shadow.x; column <= shadow.z; column += 1) {
        let pixel = vec2u(u32(column), u32(row));
        let weight = weightOf(trackOf(view, pixel), vec3f(voxel), vec3f(size));
        sum += weight * textureLoad(lines, pixel, view, 0).x;
      }
    }
  }
  textureStore(volume, voxel, vec4f(sum));
}
