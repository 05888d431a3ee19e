// Numbers the threads of a dispatch that `flatThreads` shaped, for workgroups of 64.

fn flatIndex(id: vec3u, groups: vec3u) -> u32 {
  return id.y * groups.x * 64 + id.x;
}
