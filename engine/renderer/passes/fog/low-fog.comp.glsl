// A software adapter has no idle threads to share a ray among, and would repeat each one's setup.
#define SHARES 1u
#include "fog.comp.glsl"
