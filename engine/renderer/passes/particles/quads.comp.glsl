// Culls, orients, lights and fogs the tick's particles for one view. Each workgroup then sorts its own from far to near.
#include <frameplan/atmosphere.glsl>
#include "light.glsl"
#include "quad.glsl"
#include "records.glsl"
#include "sort-key.glsl"

layout(local_size_x = kThreads) in;
layout(push_constant) uniform Constants {
  uint count;
  uint layers;
};

readonly buffer Particles { Particle particles[]; };
writeonly buffer NewQuads { Quad newQuads[]; };
writeonly buffer NewOrder { uvec2 newOrder[]; };
writeonly buffer NewGroupCounts { uint newGroupCounts[]; };

shared uint depthKeys[kThreads];

bool isInView(vec3 point, float radius) {
  vec2 slack = radius * sqrt(1.0 + view.halfExtent * view.halfExtent * view.perspective);
  vec2 pixel = screenPointOf(vec3(point.xy, min(point.z, -view.near))).xy;
  vec2 outside = (abs(pixel / view.size * 2.0 - 1.0) - 1.0) * halfExtentAt(max(-point.z, view.near));
  return -point.z > view.near && -point.z < view.far && all(lessThan(outside, slack));
}

// Returns its depth key.
uint makeQuad(uint index) {
  Particle particle = particles[index];
  uint style = particle.style;
  vec3 centre = positionOf(styles[style].anchor) + 0.5 * (particle.head + particle.tail), point = worldToView(centre);
  vec3 sight = worldSightTo(centre), ray = normalize(sight), streak = 0.5 * (particle.head - particle.tail);
  float trueRadius = 0.5 * particle.size, radius = visibleRadius(trueRadius, centre);
  bool isShown = particle.color.a > 0.0 && trueRadius > 0.0 && (layersOf(styles[style].anchor) & layers) != 0u;
  if (!isShown || !isInView(point, radius + length(streak))) return kHiddenKey;

  // It lies in the picture's plane. A streak turns along its path, as the eye sees that.
  vec2 along = (streak * mat3(view.viewToWorld)).xy;
  along -= sightTo(point).xy * (dot(streak, view.viewToWorld[2].xyz) / point.z);
  float stretch = length(along);
  vec2 up = stretch > 1e-3 * radius ? along / stretch : vec2(-sin(particle.angle), cos(particle.angle));
  vec3 upward = mat3(view.viewToWorld) * vec3(up, 0.0), rightward = mat3(view.viewToWorld) * vec3(up.y, -up.x, 0.0);

  float dimming = trueRadius * (trueRadius + stretch) / (radius * (radius + stretch));
  // It fades out before it would fill the picture and be clipped.
  float nearFade = view.perspective != 0.0 ? smoothstep(0.0, 1.0, (-point.z - view.near) / particle.size) : 1.0;
  float opacity = particle.color.a * dimming * nearFade, isAdditive = styles[style].isAdditive;
  // The fog's own light is in what an additive particle lies over.
  vec3 haze = throughFog(vec3(0.0), centre, sight), clear = (throughFog(vec3(1.0 / view.exposure), centre, sight) - haze) * view.exposure;

  newQuads[index].centre = centre;
  newQuads[index].softness = max(styles[style].softness * particle.size, 1e-6);
  newQuads[index].right = rightward * radius;
  newQuads[index].style = style;
  newQuads[index].up = upward * (radius + stretch);
  newQuads[index].frame = particle.frame;
  float glow = styles[style].emissive;
  if (styles[style].isUnlit != 0.0) glow = (glow > 0.0 ? glow : 1.0) / (view.exposure * view.exposureGain);
  [[dont_unroll]] for (int corner = 0; corner < 4; corner++) {
    vec3 radiance = vec3(glow);
    if (glow == 0.0) {
      // It is lit as a ball, at four points well inside it.
      vec3 outward = mat2x3(rightward, upward) * placeOfCorner(corner);
      radiance = lightOn(centre + outward * (0.4 * trueRadius), normalize(outward - ray), trueRadius);
    }
    vec3 light = (radiance * particle.color.rgb * clear + haze * (1.0 - isAdditive)) * view.exposure;
    newQuads[index].colors[corner] = packCorner(vec4(light, 1.0 - isAdditive) * opacity);
  }
  return depthKeyOf(-point.z);
}

void main() {
  uint thread = gl_LocalInvocationIndex, index = gl_GlobalInvocationID.x, key = kHiddenKey;
  if (index < count) key = makeQuad(index);
  depthKeys[thread] = key;
  barrier();

  uint rank = 0u, shown = 0u;
  [[dont_unroll]] for (uint other = 0u; other < kThreads; other++) {
    rank += uint(comesBefore(uvec2(depthKeys[other], other), uvec2(key, thread)));
    shown += uint(depthKeys[other] != kHiddenKey);
  }
  newOrder[index - thread + rank] = uvec2(key, index);
  if (thread == 0u) newGroupCounts[gl_WorkGroupID.x] = shown;
}
