// The scene's transform and culling kernels. Any thread may call them. They use engine/scene's tables in place.
#include "binding/exports.h"
#include "kernels/cull.h"
#include "kernels/targets.h"
#include "kernels/transform.h"

namespace frameplan {
namespace {

using namespace kernels;

constexpr size_t kCellRows = layout::kCellRows;
constexpr size_t kCellRecordWords = kCellRows * layout::kObjectWords;
// Keeps an object's index within 32 bits.
constexpr uint32_t kMostCells = UINT32_MAX / layout::kCellRows;

template <class Value, size_t Size>
std::array<Value, Size> fixedCopy(const Argument& source) {
  const std::vector<Value> values = source.copy<Value>();
  if (values.size() != Size) source.refuse(std::to_string(Size) + " numbers");
  std::array<Value, Size> result{};
  std::ranges::copy(values, result.begin());
  return result;
}

WorldObjects worldObjects(const Argument& world) {
  const uint32_t cellCount = world["cellCount"].integer(0, kMostCells);
  const size_t rows = cellCount * kCellRows;
  const Argument objects = world["objects"];
  const Argument cells = world["cells"];
  return {.cellCount = cellCount,
          .sphere = objects["sphere"].shared<float>(rows * 4),
          .mesh = objects["mesh"].shared<uint32_t>(rows),
          .material = objects["material"].shared<uint32_t>(rows),
          .mirrored = objects["mirrored"].shared<uint32_t>(rows),
          .layers = objects["layers"].shared<uint32_t>(rows),
          .castShadow = objects["castShadow"].shared<uint32_t>(rows),
          .bounds = cells["bounds"].shared<float>(cellCount * kBoundsWords),
          .sharedScale = cells["sharedScale"].shared<float>(size_t{cellCount} * 3),
          .count = cells["count"].shared<uint32_t>(cellCount),
          .hasPoses = cells["hasPoses"].shared<uint32_t>(cellCount),
          .isUniform = cells["isUniform"].shared<uint32_t>(cellCount),
          .recordWords = cells["recordWords"].shared<uint32_t>(cellCount),
          .sentWords = cells["sentWords"].shared<uint32_t>(cellCount)};
}

WorldLights worldLights(const Argument& world) {
  const uint32_t cellCount = world["lightCellCount"].integer(0, kMostCells);
  return {.cellCount = cellCount,
          .record = world["lights"]["record"].shared<float>(cellCount * kCellRows * layout::kLightWords),
          .layers = world["lights"]["layers"].shared<uint32_t>(cellCount * kCellRows),
          .count = world["lightCells"]["count"].shared<uint32_t>(cellCount)};
}

Placements placements(const Argument& columns, size_t rows, const Argument& origin) {
  return {.origin = fixedCopy<double, 3>(origin),
          .position = columns["position"].shared<double>(rows * 3),
          .rotation = columns["rotation"].shared<float>(rows * 4),
          .alive = columns["alive"].shared<uint32_t>(rows),
          .visible = columns["visible"].shared<uint32_t>(rows),
          .layers = columns["layers"].shared<uint32_t>(rows)};
}

std::vector<Span> spansOf(const Argument& source, size_t rows, uint32_t cells, size_t items) {
  const std::vector<uint32_t> words = source.copy<uint32_t>();
  std::vector<Span> spans;
  for (size_t at = 0; at + layout::kSpanWords <= words.size(); at += layout::kSpanWords) {
    const Span span{words[at], words[at + 1], words[at + 2], words[at + 3], static_cast<Change>(words[at + 4])};
    require(span.change <= Change::kEverything, "a span names a change that there is not");
    require(span.count > 0 && span.count <= kCellRows && size_t{span.firstRow} + span.count <= rows,
            "a span is empty, longer than a cell, or outside its group");
    require(span.cell < cells && span.item < items, "a span names a cell or a part that there is not");
    spans.push_back(span);
  }
  return spans;
}

Napi::Value transformObjectsCall(const Call& call) {
  const Argument scene = call.at(0, "scene");
  const WorldObjects world = worldObjects(scene["world"]);
  const Argument meshes = scene["source"]["meshes"];
  const auto meshIds = meshes["id"].shared<uint32_t>(1);
  const Library library{.meshIds = meshIds,
                        .meshSphere = meshes["sphere"].shared<float>(meshIds.size() * 4),
                        .meshPose = meshes["pose"].shared<uint32_t>(meshIds.size()),
                        .materialIds = scene["source"]["materials"]["id"].shared<uint32_t>(1)};

  const Argument group = call.at(1, "group");
  const size_t count = group["count"].integer();
  const Argument columns = group["columns"];
  const Argument basis = columns["$basis"];
  const std::vector<double> parts = group["prefab"]["parts"].copy<double>();
  require(parts.size() % layout::kPartWords == 0, "a part is cut short");
  const ObjectRows rows{placements(columns, count, scene["origin"]),
                        columns["scale"].shared<float>(count * 3),
                        basis.present() ? basis.shared<float>(count * 9) : std::span<float>(),
                        columns["tint"].shared<float>(count * 3),
                        columns["tintAlpha"].shared<float>(count),
                        columns["castShadow"].shared<uint32_t>(count),
                        columns["data"].shared<float>(count * 2),
                        columns["mesh"].shared<uint32_t>(count),
                        columns["material"].shared<uint32_t>(count),
                        parts};

  const size_t items = std::max<size_t>(parts.size() / layout::kPartWords, 1);
  const std::vector<Span> spans = spansOf(call.at(2, "spans"), count, world.cellCount, items);
  const auto records = call.at(3, "records").shared<float>(spans.size() * kCellRecordWords);
  transformObjects(rows, library, spans, world, records);
  return call.nothing();
}

Napi::Value transformLightsCall(const Call& call) {
  const Argument scene = call.at(0, "scene");
  const WorldLights world = worldLights(scene["world"]);
  const Argument group = call.at(1, "group");
  const size_t count = group["count"].integer();
  const Argument columns = group["columns"];
  const Argument ownShapes = columns["$light"];
  const bool hasOwnShapes = ownShapes.present();
  const std::vector<float> shapes = group["prefab"]["lights"].copy<float>();
  const LightRows rows{placements(columns, count, scene["origin"]), columns["lightColor"].shared<float>(count * 3),
                       hasOwnShapes ? ownShapes.shared<float>(count * layout::kLightWords) : std::span(shapes),
                       hasOwnShapes};
  const size_t items = shapes.size() / layout::kLightWords;
  for (const Span& span : spansOf(call.at(2, "spans"), count, world.cellCount, items)) {
    transformLights(rows, span, world);
  }
  return call.nothing();
}

Napi::Value cullObjects(const Call& call) {
  const Argument source = call.at(0, "source");
  const WorldObjects world = worldObjects(source["world"]);
  const Argument meshes = source["meshes"];
  const uint32_t meshCount = source["meshCount"].integer(1);
  const Argument params = call.at(1, "view");
  const View view{.planes = fixedCopy<float, kPlaneWords>(params["planes"]),
                  .eye = fixedCopy<float, 3>(params["eye"]),
                  .lodScale = params["lodScale"].numberOr(1),
                  .lodOffset = params["lodOffset"].numberOr(0),
                  .layers = params["layers"].integer(),
                  .isShadowMap = params["isShadowMap"].booleanOr(false),
                  .smallestRadius = params["smallestRadius"].numberOr(0),
                  .pipelineKeys = params["pipelineKeys"].shared<uint32_t>(0),
                  .keyCount = params["keyCount"].integer(),
                  .coarser = meshes["coarser"].shared<uint32_t>(meshCount),
                  .lodLimit = meshes["lodLimit"].shared<float>(meshCount).first(meshCount),
                  .lastLimit = meshes["lastLimit"].shared<float>(meshCount)};

  const Argument list = call.at(2, "list");
  const uint32_t partitions = list["partitions"].integer(1, kMostCells);
  const uint32_t index = call.at(3, "partition").integer(0, partitions - 1);
  const auto shareOf = [&](const char* column, size_t each) {
    return list[column].shared<uint32_t>(partitions * each).subspan(index * each, each);
  };
  const Partition partition{.first = index,
                            .stride = partitions,
                            .instances = shareOf("instances", list["instancesEach"].integer()),
                            .draws = shareOf("draws", size_t{list["drawsEach"].integer()} * layout::kDrawWords),
                            .counts = shareOf("counts", 2)};
  call.culler().run(world, view, partition);
  return call.nothing();
}

Napi::Value cullLightsCall(const Call& call) {
  const WorldLights world = worldLights(call.at(0, "world"));
  const Argument params = call.at(1, "view");
  const LightView view{.planes = fixedCopy<float, kPlaneWords>(params["planes"]),
                       .layers = params["layers"].integer(),
                       .rangeScale = params["rangeScale"].numberOr(1),
                       .leastRange = params["leastRange"].numberOr(0)};
  const auto records = call.at(2, "records").shared<float>(world.cellCount * kCellRows * layout::kLightWords);
  return call.number(cullLights(world, view, records));
}

Napi::Value listSimdTargets(const Call& call) { return call.strings(simdTargets()); }

Napi::Value chooseSimdTargetCall(const Call& call) {
  const Argument name = call.at(0, "target");
  if (!chooseSimdTarget(name.text())) name.refuse("a SIMD target that this processor has");
  return call.nothing();
}

}  // namespace

void exportKernelCalls(Exports& exports) {
  exports.add("transformObjects", transformObjectsCall);
  exports.add("transformLights", transformLightsCall);
  exports.add("cullObjects", cullObjects);
  exports.add("cullLights", cullLightsCall);
  exports.add("listSimdTargets", listSimdTargets);
  exports.add("chooseSimdTarget", chooseSimdTargetCall);
}

}  // namespace frameplan
