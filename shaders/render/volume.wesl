// The 3D view. A ray ends at the first labelled surface; the image in front of that is laid over it,
// and the whole over black.
//
// One invocation for each pixel.

import package::render::image_rays::{
  castMaximum, castRadiograph, castSecondMaximum, castShaded, castSurface
};
import package::render::label_rays::castLabels;
import package::render::rays::{params, rayThrough};

fn over(front: vec4f, back: vec4f) -> vec4f {
  return front + (1 - front.a) * back;
}

fn pixel(at: vec2f) -> vec4f {
  var ray = rayThrough(at);
  @if(LABELS) let surface = castLabels(ray);
  @if(LABELS && (SHADED || SURFACE)) {
    ray.count = surface.count;
  }

  var colour = vec4f(0);
  @if(SHADED) {
    colour = castShaded(ray);
  }
  @if(SURFACE) {
    colour = castSurface(ray);
  }
  @if(MAXIMUM) {
    colour = castMaximum(ray);
  }
  @if(RADIOGRAPH) {
    colour = castRadiograph(ray);
  }
  @if(SECOND && !SHADED) {
    colour = over(castSecondMaximum(ray), colour);
  }
  @if(LABELS) {
    let veil = 1 - params.labelsThrough * mix(0.6, 1, surface.colour.a);
    colour = over(colour * veil, surface.colour);
  }
  return vec4f(colour.rgb, 1);
}
