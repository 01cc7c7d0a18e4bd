struct DirectionalLight {
  // Towards the light.
  vec4 direction;
  // In lux.
  vec4 illuminance;
};

// The camera and the environment of this frame. view-constants.ts fills it.
uniform View {
  // With the jitter.
  mat4 viewProjection;
  mat4 viewToWorld;
  // To the previous frame's clip space, without its jitter.
  mat4 viewToPrevious;
  vec3 eye;
  float near;
  // Half the size of the picture at distance 1.
  vec2 halfExtent;
  vec2 size;
  vec3 sunDirection;
  float time;
  vec3 sunIlluminance;
  float exposure;
  vec3 skyZenith;
  float fogDensity;
  vec3 skyHorizon;
  float far;
  // From a pixel's centre to where it is sampled.
  vec2 jitter;
  // The frame index for noise while TAA is on, and 0 otherwise.
  float phase;
  float fogFalloff;
  vec2 tiles;
  float lightBlocks;
  float clouds;
  float stars;
  // The angular radius of the sun's disc, in radians.
  float sunDisc;
  // 1, or 0 for an orthographic camera.
  float perspective;
  // The environment map's mip count, or 0 when the procedural sky lights the scene.
  float environmentMips;
  // The cosine and the sine of the map's rotation.
  vec2 environmentTurn;
  float environmentIntensity;
  // One of kNoBackdrop, kSkyBackdrop and kMapBackdrop.
  float backdrop;
  // How much ambient occlusion dims the lights that cast no shadow.
  float directOcclusion;
  // The number of directional lights besides the sun.
  float directionalCount;
  // From the principal point to the picture's centre, in halves of the picture, with y up.
  vec2 lensShift;
  // Every other position is relative to this one, which is near the eye.
  vec3 origin;
  // What rounding took from `time`.
  float timeRemainder;
  // What rounding took from `origin`.
  vec3 originRemainder;
  // `time` and `timeRemainder` in the view's previous frame.
  float previousTime;
  // The view's origin in the previous frame, relative to the current one.
  vec3 previousOrigin;
  float previousTimeRemainder;
  // Towards the sun of the physical sky. It may have set, and `sunDirection` may then be another light's.
  vec3 daySun;
  // 1 under the physical sky, and 0 otherwise.
  float daylight;
  // That sun's illuminance before the horizon hides it, in units of `environmentIntensity` lux.
  vec3 daySunlight;
  // `exposure` over the previous frame's.
  float exposureChange;
  // What the tone map multiplies lit pixels by, once an automatic exposure has metered this frame. Otherwise 1.
  float exposureGain;
  // The frame's version modulo 2^24, and how many versions ago the view's previous frame was.
  float version;
  float framesSincePrevious;
  // The width that material maps are filtered over, in pixels.
  float mapFootprint;
  // What the environment map's alpha is multiplied by.
  vec3 environmentSunColor;
  DirectionalLight directionals[17];
} view;

const float kNoBackdrop = 0.0, kSkyBackdrop = 1.0, kMapBackdrop = 2.0;

// Linear depth, along the camera's axis. The depth buffer is reversed-Z, and 0 is the sky.
float distanceAt(float depth) {
  return view.perspective != 0.0 ? view.near / max(depth, 1e-9) : mix(view.far, view.near, depth);
}

float depthAt(float distance) {
  return view.perspective != 0.0 ? view.near / distance : (view.far - distance) / (view.far - view.near);
}

// Half the size of the picture, in metres.
vec2 halfExtentAt(float distance) {
  return view.halfExtent * (view.perspective != 0.0 ? distance : 1.0);
}

float pixelMetresAt(float distance) {
  return 2.0 * halfExtentAt(distance).y / view.size.y;
}

// In view space. `pixel` counts from the top left corner.
vec3 viewPointOf(vec2 pixel, float distance) {
  return vec3(((pixel + view.jitter) / view.size * vec2(2.0, -2.0) + vec2(-1.0, 1.0) + view.lensShift) * halfExtentAt(distance), -distance);
}

vec3 viewPointAt(ivec2 pixel, float depth) {
  return viewPointOf(vec2(pixel) + 0.5, distanceAt(depth));
}

// The line of sight to a point in view space, from the eye, or from the eye's plane if the camera is orthographic.
vec3 sightTo(vec3 point) {
  return vec3(point.xy * view.perspective, point.z);
}

// The pixel and the depth of a point in view space.
vec3 screenPointOf(vec3 point) {
  vec2 uv = (point.xy / halfExtentAt(-point.z) - view.lensShift) * vec2(0.5, -0.5) + 0.5;
  return vec3(uv * view.size - view.jitter, depthAt(-point.z));
}

// Reprojects a homogeneous view-space point to its pixel in the previous frame. A point that was behind the camera
// lands far off screen.
vec2 previousPixelAt(vec4 point) {
  vec4 clip = view.viewToPrevious * point;
  return (clip.xy / max(clip.w, 1e-12) * vec2(0.5, -0.5) + 0.5) * view.size;
}

vec3 viewToWorld(vec3 point) {
  return view.eye + mat3(view.viewToWorld) * point;
}

vec3 worldToView(vec3 position) {
  return (position - view.eye) * mat3(view.viewToWorld);
}

// As sightTo, but in world space.
vec3 worldSightTo(vec3 position) {
  return mat3(view.viewToWorld) * sightTo(worldToView(position));
}

ivec2 clampToPicture(ivec2 pixel) {
  return clamp(pixel, ivec2(0), ivec2(view.size) - 1);
}
