// The momentum step: x += beta (x - previous), and previous = the x before that.
//
// One thread for each element.

import super::elements::{Output, current, store};

@group(0) @binding(0) var<uniform> beta: f32;
@group(0) @binding(1) var x: Output;
@group(0) @binding(2) var previous: Output;

@compute @workgroup_size(16, 8)
fn extrapolate(@builtin(global_invocation_id) id: vec3u) {
  let value = current(x, id);
  store(x, id, value + beta * (value - current(previous, id)));
  store(previous, id, value);
}
