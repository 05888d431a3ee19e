// x += step direction. One thread for each element.

import super::elements::{Input, Output, current, element, store};

@group(0) @binding(0) var<uniform> step: f32;
@group(0) @binding(1) var x: Output;
@group(0) @binding(2) var direction: Input;

@compute @workgroup_size(16, 8)
fn advance(@builtin(global_invocation_id) id: vec3u) {
  store(x, id, current(x, id) + step * element(direction, id));
}
