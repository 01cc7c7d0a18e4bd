// Loads and reloads surfaces. Every shader that can include one is compiled first, so its mistakes never reach a frame.
// App thread.

import type { FrameLoop } from '../frame/app/frame-loop.js';
import type { Sources } from '../frame/app/watch/source-files.js';
import { readBaseline } from '../frame/app/watch/source-watcher.js';
import type { Pipeline } from '../gpu/pipelines.js';
import { checkRoomForPipeline, publishPipeline } from '../gpu/shaders/shared-pipelines.js';
import { DISPLACING, Feature } from '../resources/draw-features.js';
import type { Library } from '../resources/library.js';
import { Surface, type SurfaceCode, type SurfaceVersion } from '../resources/materials/surface.js';
import { prepareSurface } from '../resources/materials/surface-code.js';
import { describeVariant, type MeshPass, variantKey } from './passes/draws/mesh-pass.js';
import { extendedLighting } from './passes/extended/extended.js';
import { forwardPasses } from './passes/forward/forward.js';
import { displacedMotion, materials } from './passes/g-buffer/g-buffer.js';
import { computeRaster } from './passes/raster/rasterizer.js';
import { tintPasses } from './passes/shadow-tints/shadow-tints.js';
import { visibilityPasses } from './passes/visibility/visibility.js';

/** One pass for each file that includes a surface. Its switches change none of the names that the surface meets. */
const shading = [forwardPasses.shading, forwardPasses.depths, tintPasses.sun.colors];
const displacing = [computeRaster, displacedMotion, extendedLighting];

const plainestOf = ({ displaces }: SurfaceCode) => (displaces ? DISPLACING : 0);

/** Returns its plainest pipeline. That and the cut-outs' go through the back end's compiler, once for each stage. */
async function compile(loop: FrameLoop, library: Library, code: SurfaceCode): Promise<Pipeline> {
  checkRoomForPipeline(library.pipelines);
  const describe = (meshPass: MeshPass, features: number) =>
    describeVariant(meshPass, code, plainestOf(code) | features);
  const others = [...shading, ...(code.displaces ? displacing : [])];
  const [made, ...checked] = await Promise.allSettled([
    loop.createPipeline(describe(materials, 0)),
    loop.checkPipeline(describe(visibilityPasses.depth, Feature.masked | Feature.detailed), 'translate'),
    ...others.map((meshPass) => loop.checkPipeline(describe(meshPass, Feature.blended | Feature.detailed), 'parse')),
  ]);
  if (made.status === 'rejected') throw made.reason;
  const failed = checked.find((each) => each.status === 'rejected');
  if (!failed) return made.value;
  loop.destroy(made.value);
  throw failed.reason;
}

export async function loadSurface(loop: FrameLoop, library: Library, file: string): Promise<Surface> {
  // As an include resolves it, so that it finds its text.
  const url = new URL('', file).href;
  const prepare = (sources: Sources) => prepareSurface(library.nextSurfaceId(), url, sources);
  const publish = ({ code }: SurfaceVersion, pipeline: Pipeline) =>
    publishPipeline(library.pipelines, variantKey(materials, code, plainestOf(code)), pipeline);

  const baseline = readBaseline([url], 'glsl');
  const first = prepare(baseline.sources);
  publish(first, await compile(loop, library, first.code));
  const surface = new Surface(library.materials, first);

  const reload = async (sources: Sources) => {
    const version = prepare(sources);
    const pipeline = await compile(loop, library, version.code);
    if (surface.isDisposed) return loop.destroy(pipeline);
    publish(version, pipeline);
    surface.replace(version);
  };
  loop.reloader?.files.add(baseline, reload, () => !surface.isDisposed);
  return surface;
}
