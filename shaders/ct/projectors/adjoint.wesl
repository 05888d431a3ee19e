// The exact adjoint of the matched forward projector: each ray adds its value to the voxels that
// it was summed from, with the same weights.
//
// The sums are 64-bit integers, in two words. They are exact, so the order in which the rays arrive
// makes no difference. They cover a slab of the volume at a time.
//
// `findPeak` and `scatter`: one thread for each pixel of each view. `resolve`: one for each voxel.

import super::rays::{Track, rays, spanOf, trackOf};
import super::weights::{planesOf, stencilAt};
import constants::{GROUP_COLUMNS, GROUP_ROWS};

struct Params {
  size: vec3u,
  firstSlice: u32,
  slices: u32,
  firstLayer: u32,
  // No weight is larger than this.
  longestStepMm: f32,
}

struct Sum {
  low: atomic<i32>,
  // Counts the times that `low` has wrapped, either way.
  high: atomic<i32>,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var lines: texture_2d_array<f32>;
// The bits of the largest magnitude in `lines`, which order as the floats do.
@group(0) @binding(2) var<storage, read_write> peak: atomic<u32>;
@group(0) @binding(3) var<storage, read_write> sums: array<Sum>;
@group(0) @binding(4) var volume: texture_storage_3d<r32float, write>;

// What a sum of 1 stands for. The largest term then has the 24 bits of a float.
fn quantum() -> f32 {
  return max(bitcast<f32>(atomicLoad(&peak)) * params.longestStepMm, 1e-30) / 16777216;
}

fn indexInSlab(voxel: vec3u) -> u32 {
  return voxel.x + params.size.x * (voxel.y + params.size.y * (voxel.z - params.firstSlice));
}

fn deposit(voxel: vec3u, term: i32) {
  if (term == 0 || voxel.z - params.firstSlice >= params.slices) {
    return;
  }
  let index = indexInSlab(voxel);
  let before = atomicAdd(&sums[index].low, term);
  let after = before + term;
  if (((before ^ after) & (term ^ after)) < 0) {
    atomicAdd(&sums[index].high, sign(term));
  }
}

// The planes in which a track comes within a voxel of the slab.
fn planesInSlab(track: Track) -> vec2f {
  var shifted = track;
  shifted.point.z -= f32(params.firstSlice);
  shifted.ahead -= track.axis.z * f32(params.firstSlice);
  let span = spanOf(shifted, vec3f(vec3u(params.size.xy, params.slices)), 1.1);
  return vec2f(floor(span.x), ceil(span.y)) + track.axis.z * f32(params.firstSlice);
}

@compute @workgroup_size(GROUP_COLUMNS, 1, GROUP_ROWS)
fn findPeak(@builtin(global_invocation_id) id: vec3u) {
  let pixel = min(id.xz, textureDimensions(lines) - 1);
  let bits = bitcast<u32>(abs(textureLoad(lines, pixel, id.y, 0).x));
  if (bits > atomicLoad(&peak)) {
    atomicMax(&peak, bits);
  }
}

@compute @workgroup_size(GROUP_COLUMNS, 1, GROUP_ROWS)
fn scatter(@builtin(global_invocation_id) id: vec3u) {
  let pixel = id.xz;
  if (any(pixel >= textureDimensions(lines))) {
    return;
  }
  let track = trackOf(rays.views[id.y], pixel);
  let size = vec3f(params.size);
  let quanta = textureLoad(lines, pixel, params.firstLayer + id.y, 0).x / quantum();
  let planes = planesOf(track, size);
  let near = planesInSlab(track);
  for (var plane = max(planes.x, near.x); plane <= min(planes.y, near.y); plane += 1) {
    let stencil = stencilAt(track, plane, size);
    let terms = vec4i(round(stencil.weights * quanta));
    deposit(stencil.voxels[0], terms[0]);
    deposit(stencil.voxels[1], terms[1]);
    deposit(stencil.voxels[2], terms[2]);
    deposit(stencil.voxels[3], terms[3]);
  }
}

@compute @workgroup_size(16, 8)
fn resolve(@builtin(global_invocation_id) id: vec3u) {
  let voxel = id + vec3u(0, 0, params.firstSlice);
  if (all(voxel < params.size)) {
    let index = indexInSlab(voxel);
    let sum = f32(atomicLoad(&sums[index].high)) * 4294967296.0 + f32(atomicLoad(&sums[index].low));
    textureStore(volume, voxel, vec4f(sum * quantum()));
  }
}
