// Gathers voxels spread evenly through a volume, along a low-discrepancy sequence (the R3 sequence,
// in 32-bit fixed point).
//
// One thread for each value.

@group(0) @binding(0) var image: texture_3d<f32>;
@group(0) @binding(1) var<storage, read_write> values: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = vec3f((id.x * vec3u(3518319155u, 2882110345u, 2360945575u)) >> vec3u(16)) / 65536;
  values[id.x] = textureLoad(image, vec3u(place * vec3f(textureDimensions(image))), 0).x;
}
