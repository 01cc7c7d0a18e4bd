import { merge } from '../common/merge.js';
import type { FrameLoop } from '../frame/app/frame-loop.js';
import { type FrameTexture, use } from '../frame/plan/declarations.js';
import { KeptResources } from './kept-resources.js';
import { loadAmbientOcclusion } from './passes/ambient-occlusion/ambient-occlusion.js';
import { loadAntiAliasing } from './passes/anti-aliasing/anti-aliasing.js';
import { loadBloom } from './passes/bloom/bloom.js';
import { loadClusters } from './passes/clusters/clusters.js';
import { addLightCount } from './passes/clusters/light-count.js';
import { loadCompose } from './passes/compose/compose.js';
import { loadCustomPasses } from './passes/custom/custom-passes.js';
import { loadFog } from './passes/fog/fog.js';
import { addForward } from './passes/forward/forward.js';
import { addGBuffer, type GBuffer } from './passes/g-buffer/g-buffer.js';
import { type LightUses, loadLighting } from './passes/lighting/lighting.js';
import { loadRain } from './passes/rain/rain.js';
import { loadReflections } from './passes/reflections/reflections.js';
import { addSunShadow } from './passes/shadow/shadow.js';
import { addSpotShadows } from './passes/spot-shadows/spot-shadows.js';
import { loadToneMap } from './passes/tone-map/tone-map.js';
import type { Compile, RenderContext } from './render-context.js';

async function allOf<Loading extends object>(loading: Loading) {
  const loaded = await Promise.all(Object.entries(loading).map(async ([name, each]) => [name, await each]));
  return Object.fromEntries(loaded) as { [Name in keyof Loading]: Awaited<Loading[Name]> };
}

/** The passes of the lit picture, and their order. An effect that is off declares nothing and gives `undefined`. */
export async function loadLitView(compile: Compile, loop: FrameLoop) {
  const scratch = new KeptResources(loop);
  const add = await allOf({
    lighting: loadLighting(compile),
    compose: loadCompose(compile),
    reflections: loadReflections(compile),
    fog: loadFog(compile),
    rain: loadRain(compile),
    antiAliasing: loadAntiAliasing(compile),
    clusters: loadClusters(compile, scratch),
    occlusion: loadAmbientOcclusion(compile),
    bloom: loadBloom(compile),
    toneMap: loadToneMap(compile),
    custom: loadCustomPasses(compile, loop),
  });

  return (context: RenderContext, picture: FrameTexture): GBuffer => {
    // These two need no depth, so the compute queue runs them while the graphics queue draws.
    const { clusters, lightsSeen } = add.clusters(context);
    const drawRain = add.rain(context, clusters);

    const environmentMap = context.environmentMap ? use.read(context.environmentMap) : context.blank;
    const lights: LightUses = merge(clusters, addSunShadow(context), {
      spotShadowAtlas: addSpotShadows(context) ?? context.blank,
      environmentMap,
    });
    const custom = add.custom(context);
    custom.beforeGBuffer();
    const { surfaces, motion } = addGBuffer(context);
    custom.afterGBuffer(surfaces);

    const occlusion = add.occlusion(context, surfaces);
    const lit = add.lighting(context, surfaces, lights, lightsSeen, occlusion);
    const airlight = add.fog(context, surfaces, lights);
    const reflections = add.reflections(context, surfaces, lit);
    const composed = add.compose(context, surfaces, { lit, environmentMap, reflections, airlight });
    addForward(context, surfaces, lights, composed);
    const jittered = custom.after('lighting', composed);
    const color = custom.after('anti-aliasing', add.antiAliasing(context, surfaces, motion, jittered) ?? jittered);

    // Rain is too thin and too fast for anti-aliasing to follow, so it is laid over the result.
    const rain = drawRain?.(surfaces);
    const bloom = add.bloom(context, color);
    custom.finish((target) => add.toneMap(context, { surfaces, color, bloom, rain }, target), picture);
    addLightCount(context, lightsSeen, scratch);
    return surfaces;
  };
}
