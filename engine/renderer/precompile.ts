// Compiles the mesh pipelines of a scene before a frame needs them. App thread.

import { checkKeys } from '../common/options.js';
import type { FrameLoop } from '../frame/app/frame-loop.js';
import { checkRoomForPipeline, findPipeline, publishPipeline } from '../gpu/shaders/shared-pipelines.js';
import { Feature, VIEW_ONLY } from '../resources/draw-features.js';
import type { Library } from '../resources/library.js';
import { NO_KEY, type PipelineKey } from '../resources/materials/materials.js';
import type { Scene } from '../scene/scene.js';
import { rowOf } from '../scene/storage/rows.js';
import { decalPass } from './passes/decals/decals.js';
import { describeVariant, type MeshPass, variantKey } from './passes/draws/mesh-pass.js';
import { extendedLighting } from './passes/extended/extended.js';
import { displacerOf, extendedVariantOf } from './passes/extended/record-extended.js';
import { lowFog } from './passes/fog/fog.js';
import { forwardPasses } from './passes/forward/forward.js';
import { displacedMotion, materials as gBuffer, resolvePasses } from './passes/g-buffer/g-buffer.js';
import { groundPasses } from './passes/ground/ground.js';
import { tintedLighting } from './passes/lighting/lighting.js';
import { particlePasses } from './passes/particles/particles.js';
import { rainPasses } from './passes/particles/rain.js';
import { computeRaster } from './passes/raster/rasterizer.js';
import { refractionPasses } from './passes/refraction/refraction.js';
import { casterPasses } from './passes/shadow/shadow.js';
import { tintPasses } from './passes/shadow-tints/shadow-tints.js';
import { visibilityPasses } from './passes/visibility/visibility.js';
import { checkOutputs, type OutputName } from './sensors/outputs.js';
import { displacedDepth, SENSOR_FEATURES, sensorPass } from './sensors/sensor-view.js';

export interface PrecompileOptions {
  /** Those that frames and stills of the scene will ask for. */
  outputs?: readonly OutputName[];
}

const opaquePasses = [computeRaster, ...Object.values(visibilityPasses), ...Object.values(resolvePasses), gBuffer];
const passesByKey = {
  anyKey: opaquePasses,
  opaqueKey: opaquePasses,
  blendedKey: Object.values(forwardPasses),
  depthKey: [computeRaster, ...Object.values(casterPasses)],
  tintKey: [tintedLighting, ...Object.values(tintPasses).flatMap((passes) => Object.values(passes))],
};

type Variant = [meshPass: MeshPass, surface: PipelineKey['surface'], features: number];

/** For each material in the scene, the features of the meshes that have it, and of their levels of detail. */
function featuresByMaterial({ tree, groups }: Scene, { meshes }: Library): Map<number, Set<number>> {
  const found = new Map<number, Set<number>>();
  tree.update();
  for (const rows of [...tree.groups, ...Array.from(groups, (group) => group.rows)]) {
    rows.forEachPair((mesh, material) => {
      const features = found.get(material) ?? new Set();
      for (let row = rowOf(mesh); row !== 0; row = meshes.table.read('coarser', row))
        features.add(meshes.table.read('features', row));
      found.set(material, features);
    });
  }
  return found;
}

/** Any object may be mirrored later. The forward pass draws a double-sided triangle as two one-sided ones. */
function* variantsOf(column: keyof typeof passesByKey, key: PipelineKey, features: number): Generator<Variant> {
  const { surface } = key;
  if ((column === 'depthKey' || column === 'tintKey') && features & VIEW_ONLY) return;
  const drawn = column === 'blendedKey' ? features & ~Feature.doubleSided : features;
  for (const meshPass of passesByKey[column])
    for (const mirrored of [0, Feature.mirrored]) yield [meshPass, surface, drawn | mirrored];
  if (column === 'opaqueKey' && features & Feature.extended)
    yield [extendedLighting, displacerOf(key), extendedVariantOf(features)];
  if (passesByKey[column] === opaquePasses && features & Feature.displaced) yield [displacedMotion, surface, features];
  if (column === 'anyKey' && features & Feature.displaced) yield [displacedDepth, surface, features];
  if (column === 'blendedKey' && features & Feature.transmissive)
    for (const meshPass of Object.values(refractionPasses)) yield [meshPass, undefined, 0];
}

function variantsIn(scene: Scene, library: Library, hasSensors: boolean): Map<number, Variant> {
  const { materials } = library;
  materials.writeChanged();
  const variants = new Map<number, Variant>();
  for (const [material, meshFeatures] of featuresByMaterial(scene, library)) {
    for (const column of Object.keys(passesByKey) as (keyof typeof passesByKey)[]) {
      const index = materials.table.read(column, rowOf(material));
      if (index === NO_KEY || (column === 'anyKey' && !hasSensors)) continue;
      const key = materials.pipelineKeys[index];
      for (const features of meshFeatures)
        for (const variant of variantsOf(column, key, features | key.features))
          variants.set(variantKey(...variant), variant);
    }
  }
  const { emitters, decals } = scene.ticker;
  const plain = [
    ...(scene.environment.ground ? groundPasses : []),
    ...(scene.environment.fog.density > 0 ? [lowFog] : []),
    ...(scene.environment.rain.density > 0 ? Object.values(rainPasses) : []),
    ...(emitters.all.size > 0 ? Object.values(particlePasses) : []),
    ...(decals.all.size > 0 ? [decalPass] : []),
  ];
  const others = plain.map((meshPass): Variant => [meshPass, undefined, 0]);
  if (hasSensors) others.push([sensorPass, undefined, SENSOR_FEATURES]);
  for (const variant of others) variants.set(variantKey(...variant), variant);
  return variants;
}

/** Calls take turns, so that none compiles what another has begun. */
export class Precompiler {
  private latest: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly loop: FrameLoop,
    private readonly library: Library,
  ) {}

  /** Resolves to how many it compiled. */
  run(scene: Scene, options: PrecompileOptions): Promise<number> {
    checkKeys('precompile', options, { outputs: 0 });
    const hasSensors = checkOutputs(options.outputs ?? []).some((name) => name !== 'hdr');
    const variants = variantsIn(scene, this.library, hasSensors);
    const compiled = this.latest.then(() => this.compile(variants));
    this.latest = compiled.catch(() => {});
    return compiled;
  }

  /** One worker is left free, so that frames go on. Meanwhile they may compile a variant, and its surface may be disposed of. */
  private async compile(variants: Map<number, Variant>): Promise<number> {
    const { loop, library } = this;
    const queue = variants.entries();
    let count = 0;
    const isWanted = (key: number, [, surface]: Variant) =>
      !findPipeline(library.pipelines, key) &&
      (!surface || library.materials.pipelineKeys.some((each) => each.surface?.id === surface.id));
    const compileNext = async () => {
      for (const [key, variant] of queue) {
        if (!isWanted(key, variant)) continue;
        checkRoomForPipeline(library.pipelines);
        const pipeline = await loop.createPipeline(describeVariant(...variant));
        if (isWanted(key, variant)) publishPipeline(library.pipelines, key, pipeline);
        else loop.destroy(pipeline);
        count++;
      }
    };
    await Promise.all(Array.from({ length: Math.max(loop.workers - 1, 1) }, compileNext));
    return count;
  }
}
