import type { FrameBufferRange, FrameTexture, ResourceUse } from '../frame/plan/declarations.js';
import { use } from '../frame/plan/declarations.js';
import { LIGHT_WORDS } from '../scene/storage/world.js';
import { LIGHT_HEADER_WORDS } from './jobs/light-upload.js';
import { BLOCK_LIGHTS } from './jobs/view-blocks.js';
import { loadAmbientOcclusion } from './passes/ambient-occlusion/ambient-occlusion.js';
import { loadAntiAliasing } from './passes/anti-aliasing/anti-aliasing.js';
import { loadBloom } from './passes/bloom/bloom.js';
import { loadBouncedLight } from './passes/bounced-light/bounced-light.js';
import { loadClusters } from './passes/clusters/clusters.js';
import { loadCompose } from './passes/compose/compose.js';
import { loadCustomPasses } from './passes/custom/custom-passes.js';
import { loadDaylight, type SkyUses } from './passes/daylight/daylight.js';
import { addExtendedLighting } from './passes/extended/extended.js';
import { loadFog } from './passes/fog/fog.js';
import { addForward } from './passes/forward/forward.js';
import type { AddGBuffer, GBuffer } from './passes/g-buffer/g-buffer.js';
import { addGround, addGroundShadow } from './passes/ground/ground.js';
import type { LightUses, ViewLights } from './passes/lighting/lighting.js';
import { loadLighting } from './passes/lighting/lighting.js';
import { addParticles } from './passes/particles/particles.js';
import { addRain } from './passes/particles/rain.js';
import { loadReflections } from './passes/reflections/reflections.js';
import { loadShadows } from './passes/shadow/shadow.js';
import { loadSkyOcclusion } from './passes/sky-occlusion/sky-occlusion.js';
import { loadToneMap } from './passes/tone-map/tone-map.js';
import type { Compile, RenderContext, Uses } from './render-context.js';
import { beside } from './render-context.js';
import { addTally } from './tally.js';

const LIGHT_UPLOAD = beside(import.meta.url, 'jobs/light-upload.js');
const PLACE_LAMPS = beside(import.meta.url, 'passes/lamp-shadows/place-lamps.js');

/** What a view's samples share, since it does not depend on their jitter. */
interface SharedPasses {
  viewLights: ViewLights;
  /** The first sample adds it. */
  culledLights?: { clusters: Uses; lightsSeen: FrameBufferRange };
  shadows: Uses & Record<'shadowMap' | 'sunShadow' | 'lampShadowAtlas', ResourceUse>;
  sky: SkyUses;
  skyMaps: ResourceUse | undefined;
  groundShadow: ResourceUse | undefined;
}

async function allOf<Loading extends object>(loading: Loading) {
  const loaded = await Promise.all(Object.entries(loading).map(async ([name, each]) => [name, await each]));
  return Object.fromEntries(loaded) as { [Name in keyof Loading]: Awaited<Loading[Name]> };
}

/** Each frame slot has a buffer, so the copy queue never writes one that is being read. */
function addLightUpload({ plan, frame, viewOf, values, scene }: RenderContext): ViewLights {
  const size = (LIGHT_HEADER_WORDS + frame.lightBlocks * BLOCK_LIGHTS * LIGHT_WORDS) * 4;
  const buffer = plan.importBuffer('lights', (inputs) => viewOf(inputs).scratch.buffer(`lights ${inputs.slot}`, size));
  const task = plan.addJob({
    name: 'place lamps',
    phase: 'cull',
    module: PLACE_LAMPS,
    values,
    after: [scene.lightsReady],
  });
  plan.addPass({
    name: 'upload lights',
    phase: 'upload',
    queue: 'copy',
    module: LIGHT_UPLOAD,
    values,
    uses: { lights: use.copyDest(buffer) },
    after: [task],
  });
  return { task, lights: use.read(buffer) };
}

/** The passes of the lit picture, and their order. An effect that is off declares nothing and gives `undefined`. */
export async function loadLitView(compile: Compile) {
  const add = await allOf({
    shadows: loadShadows(compile),
    daylight: loadDaylight(compile),
    lighting: loadLighting(compile),
    bouncedLight: loadBouncedLight(compile),
    compose: loadCompose(compile),
    reflections: loadReflections(compile),
    fog: loadFog(compile),
    antiAliasing: loadAntiAliasing(compile),
    clusters: loadClusters(compile),
    occlusion: loadAmbientOcclusion(compile),
    skyOcclusion: loadSkyOcclusion(compile),
    bloom: loadBloom(compile),
    toneMap: loadToneMap(compile),
    custom: loadCustomPasses(compile),
  });

  /** One jittered sample, from the visibility buffer to its mean with those before it. */
  function addSample(context: RenderContext, addGBuffer: AddGBuffer, shared: SharedPasses) {
    const { viewLights, shadows, sky, skyMaps, groundShadow } = shared;
    const custom = add.custom(context);
    custom.beforeGBuffer();
    const { surfaces, motion, triangles } = addGBuffer(context);
    // Light culling and rain simulation need no depth, so the compute queue runs them while graphics draws. They wait
    // for the end of the previous frame, and so come after the rasterizers' work on that queue.
    shared.culledLights ??= add.clusters(context, viewLights.lights);
    const { clusters, lightsSeen } = shared.culledLights;
    // Particles are in no mean, so only the sample that makes the picture draws them.
    const isLast = context.sample === context.frame.samples - 1 && context.shape.output !== 'none';
    const drawRain = isLast ? addRain(context, clusters) : undefined;
    const lights: LightUses = { ...clusters, ...shadows, ...sky };
    custom.afterGBuffer(surfaces);

    const occlusion = add.skyOcclusion(context, surfaces, skyMaps, add.occlusion(context, surfaces));
    const direct = add.lighting(context, surfaces, lights, lightsSeen, occlusion);
    addExtendedLighting(context, triangles, { ...surfaces, ...lights }, occlusion, direct.lit);
    const lit = add.bouncedLight(context, surfaces, lights, direct);
    const airlight = add.fog(context, surfaces, lights);
    const reflections = add.reflections(context, surfaces, lit);
    const opaque = add.compose(context, surfaces, { lit, sky, reflections, airlight, occlusion });
    const composed = groundShadow ? addGround(context, surfaces, groundShadow, opaque) : opaque;
    const blended = addForward(context, { surfaces, motion }, lights, composed, add.fog);
    context.meter?.(surfaces, blended?.color ?? composed, blended?.traits);
    const jittered = custom.after('lighting', blended?.color ?? composed);
    const smoothed = add.antiAliasing(context, { surfaces, motion }, blended, jittered);
    const steady = { color: smoothed?.color ?? jittered, traits: (smoothed ?? blended)?.traits };
    const { color: withParticles, traits } = isLast
      ? addParticles(context, surfaces, lights, blended?.cover, steady)
      : steady;
    const color = custom.afterAntiAliasing(withParticles);
    return { context, custom, surfaces, color, traits, cover: blended?.cover, drawRain, lightsSeen };
  }

  /** A still's draft has no `picture`. */
  return (first: RenderContext, addGBuffer: AddGBuffer, picture: FrameTexture | undefined): GBuffer => {
    const viewLights = addLightUpload(first);
    const sky = add.daylight(first);
    const { skyMaps, groundMaps, ...shadows } = add.shadows(first, viewLights.task);
    const groundShadow = groundMaps && addGroundShadow(first, groundMaps, sky);
    const shared: SharedPasses = { viewLights, shadows, sky, skyMaps, groundShadow };

    let last = addSample(first, addGBuffer, shared);
    for (let next = first.nextSample(); next; next = next.nextSample()) last = addSample(next, addGBuffer, shared);
    const { context, custom, surfaces, color, traits, cover, drawRain, lightsSeen } = last;
    if (!picture) return surfaces;

    // Rain is too thin and too fast for anti-aliasing to follow, so it is laid over the result.
    const rain = drawRain?.(surfaces, cover);
    const bloom = add.bloom(context, color);
    custom.finish((target) => add.toneMap(context, { surfaces, color, traits, bloom, rain }, target), picture);
    if (context.frame.hasLights) addTally(context, 'lights', lightsSeen);
    return surfaces;
  };
}
