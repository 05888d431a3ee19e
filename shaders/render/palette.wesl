// Colour tables (see palettes.ts), and the look-ups that lead to them.

// The colour at `level`, which runs from 0 to 1 along the table.
fn colourAtLevel(table: texture_2d<f32>, level: f32) -> vec4f {
  let last = f32(textureDimensions(table).x - 1);
  return textureLoad(table, vec2u(u32(saturate(level) * last + 0.5), 0), 0);
}

fn levelIn(window: vec2f, value: f32) -> f32 {
  return (value - window.x) / (window.y - window.x);
}

fn isInside(volume: texture_3d<f32>, index: vec3f) -> bool {
  return all(index >= vec3f(-0.5)) && all(index < vec3f(textureDimensions(volume)) - 0.5);
}

// The label of the nearest voxel, and 0 outside the map.
fn labelAt(map: texture_3d<f32>, index: vec3f) -> u32 {
  let label = textureLoad(map, vec3u(max(index + 0.5, vec3f(0))), 0).x;
  return select(0u, u32(abs(label) + 0.5), isInside(map, index));
}

// Clear for the background and for a hidden label.
fn labelColour(table: texture_2d<f32>, label: u32) -> vec4f {
  let size = textureDimensions(table);
  let colour = textureLoad(table, vec2u(label, label / size.x) % size, 0);
  return select(colour, vec4f(0), label == 0);
}
