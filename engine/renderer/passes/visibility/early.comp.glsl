// Copies the draw table to device memory. The objects that reached a pixel in the view's previous frame are drawn early.
#define DRAWS_ACCESS
#include "../raster/draw-table.glsl"

layout(local_size_x = 256) in;

layout(push_constant) uniform Constants {
  uint drawWords;
  uint tableWords;
  uint choice;
  uvec2 totals;
};

// Also in record-early.ts.
const uint kAll = 0u, kSeenBefore = 1u, kNone = 2u;

readonly buffer Uploaded { uint uploaded[]; };
readonly buffer SeenObjects { uint seenObjects[]; };
buffer Drawn { uvec2 drawn; };

void main() {
  uint at = gl_GlobalInvocationID.y * 65536u + gl_GlobalInvocationID.x;
  if (at == 0u) drawn = totals;
  if (at >= tableWords) return;
  uint word = uploaded[at];
  if (at >= drawWords && choice != kAll) {
    bool wasSeen = choice == kSeenBefore && (seenObjects[word / 32u] >> word % 32u & 1u) != 0u;
    word |= (wasSeen ? kEarly : kHidden) << kPhaseShift;
  }
  draws[at] = word;
}
