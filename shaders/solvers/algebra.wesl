// Elementwise operations on vectors. One thread for each element.

import super::elements::{Input, Output, current, element, ratio, store};

@group(0) @binding(0) var<uniform> level: f32;
@group(0) @binding(1) var x: Output;
@group(0) @binding(2) var y: Input;

@compute @workgroup_size(16, 8)
fn fill(@builtin(global_invocation_id) id: vec3u) {
  store(x, id, level);
}

@compute @workgroup_size(16, 8)
fn multiply(@builtin(global_invocation_id) id: vec3u) {
  store(x, id, current(x, id) * element(y, id));
}

@compute @workgroup_size(16, 8)
fn divide(@builtin(global_invocation_id) id: vec3u) {
  store(x, id, ratio(current(x, id), element(y, id)));
}

// x = y - x
@compute @workgroup_size(16, 8)
fn subtractFrom(@builtin(global_invocation_id) id: vec3u) {
  store(x, id, element(y, id) - current(x, id));
}
