// The 3D view. A ray ends at the first labelled surface; the image in front of that is laid over it,
// and the whole over black.
//
// One thread for each pixel of a strip of the film. It is a compute shader because a GPU that is
// built for computing runs fragment shaders on only a few of its cores.

import package::render::image_rays::{
  castMaximum, castRadiograph, castSecondMaximum, castShaded, castSurface
};
import package::render::label_rays::castLabels;
import package::render::rays::{params, rayThrough};

@group(0) @binding(10) var film: texture_storage_2d<rgba8unorm, write>;

fn over(front: vec4f, back: vec4f) -> vec4f {
  return front + (1 - front.a) * back;
}

fn expose(id: vec2u) {
  let pixel = id + vec2u(0, params.firstRow);
  if (any(pixel >= textureDimensions(film))) {
    return;
  }
  var ray = rayThrough(vec2f(pixel));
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
  textureStore(film, pixel, vec4f(colour.rgb, 1));
}
