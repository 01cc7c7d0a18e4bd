// Finds every particle's state from its birth and its age, in closed form: the stateless particles of Latta, "Building
// a Million Particle System", 2004. So the frame rate changes no path, and a failed frame loses nothing.
#include <frameplan/sampling.glsl>
#include "records.glsl"

readonly buffer Runs { Run runs[]; };

// Positions are relative to the anchor. A dead one has no opacity.
struct Particle {
  vec3 head;
  float size;
  vec3 tail;
  float angle;
  vec4 color;
  uint style;
  float frame;
};

struct Path {
  vec3 start;
  vec3 velocity;
  // The angles at which it meets the eddies that its neighbours meet too, and those of its own.
  vec3 commonEddy;
  vec3 ownEddy;
};

uint findRun(uint particle, uint runCount) {
  uint first = 0u, end = runCount;
  while (end - first > 1u) {
    uint middle = (first + end) / 2u;
    bool isPast = uint(runs[middle].first) > particle;
    first = isPast ? first : middle;
    end = isPast ? middle : end;
  }
  return first;
}

// Uniform over the cap about z that ends at `leastCosine`.
vec3 directionWithin(float leastCosine, vec2 random) {
  float z = mix(1.0, leastCosine, random.x), turn = 2.0 * kPi * random.y;
  return vec3(vec2(cos(turn), sin(turn)) * sqrt(max(1.0 - z * z, 0.0)), z);
}

// The exact solution for gravity and linear drag. A series takes over where it would lose its digits.
vec3 positionAt(uint style, Path path, float age) {
  float decay = styles[style].drag * age;
  float falling = decay < 0.1 ? 0.5 - decay / 6.0 + decay * decay / 24.0 : (decay - 1.0 + exp(-decay)) / (decay * decay);
  float coasting = decay < 0.1 ? 1.0 - decay * falling : (1.0 - exp(-decay)) / decay;
  float life = age / styles[style].lifetime;
  vec3 eddies = 0.6 * sin(path.commonEddy + life * vec3(2.3, 1.7, 2.9)) + 0.4 * sin(path.ownEddy + life * vec3(5.1, 4.3, 3.7));
  return path.start + (path.velocity * coasting + styles[style].gravity * (age * falling) + styles[style].turbulence * eddies) * age;
}

Path pathOf(Run run, uint style, float place, vec4 born, vec4 thrown, vec4 drifting) {
  mat3 axes = mat3(run.right, run.up, run.back);
  vec3 inBall = directionWithin(-1.0, born.xy) * pow(born.z + 1e-6, 1.0 / 3.0), velocity = styles[style].velocity;
  float speed = length(velocity);
  if (speed > 0.0) velocity = basisBehind(velocity / speed) * directionWithin(styles[style].spreadCosine, thrown.xy) * speed;
  // Each makes whole turns in EDDY_PERIOD lifetimes.
  float phase = (run.phase + place * run.interval / styles[style].lifetime) / 64.0;
  vec3 swell = sin(2.0 * kPi * fract(phase * vec3(29.0, 37.0, 23.0)));
  vec3 commonEddy = 2.0 * kPi * fract(phase * vec3(83.0, 59.0, 101.0)) + 2.0 * swell + 1.5 * inBall.zxy + run.seed;
  vec3 scatter = styles[style].wrap > 0.0 ? born.xyz * styles[style].wrap : axes * (inBall * styles[style].radius);
  return Path(run.position + run.stride * place + scatter,
              axes * velocity * (1.0 - styles[style].variation * thrown.z), commonEddy, 2.0 * kPi * drifting.xyz);
}

Particle particleAt(uint index, uint runCount) {
  Run run = runs[findRun(index, runCount)];
  uint style = uint(run.style), place = index - uint(run.first), id = uint(run.id) + place & 0xffffffu, seed = uint(run.seed);
  vec4 born = randomsOf(uvec3(id, seed, 0u)), thrown = randomsOf(uvec3(id, seed, 1u)), drifting = randomsOf(uvec3(id, seed, 2u));
  vec2 turning = randomsOf(uvec3(id, seed, 3u)).xy;
  float variation = styles[style].variation, spin = styles[style].spin;
  float age = max(run.age - run.interval * float(place), 0.0), life = age / (styles[style].lifetime * (1.0 - variation * born.w));

  vec3 lastKeys = styles[style].keyCounts - 1.0, keys = min(life, 1.0) * lastKeys, between = fract(keys);
  uvec3 low = uvec3(keys), high = uvec3(min(floor(keys) + 1.0, lastKeys));
  vec3 color = mix(styles[style].colors[low.x].rgb, styles[style].colors[high.x].rgb, between.x);
  float opacity = life < 1.0 ? mix(styles[style].colors[low.y].a, styles[style].colors[high.y].a, between.y) : 0.0;
  float size = mix(styles[style].sizes[low.z], styles[style].sizes[high.z], between.z) * (1.0 - variation * thrown.w);

  Path path = pathOf(run, style, float(place), born, thrown, drifting);
  float angle = spin > 0.0 ? 2.0 * kPi * turning.x + spin * age * (2.0 * turning.y - 1.0) : 0.0;
  return Particle(positionAt(style, path, age), size, positionAt(style, path, max(age - styles[style].stretch, 0.0)),
                  angle, vec4(color, opacity), style, floor(life * styles[style].frames.x * styles[style].frames.y));
}
