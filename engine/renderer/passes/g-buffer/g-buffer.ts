import type { FrameLoop } from '../../../frame/app/frame-loop.js';
import { type ResourceUse, use } from '../../../frame/plan/declarations.js';
import { publishPipeline } from '../../../gpu/shared-pipelines.js';
import type { Library } from '../../../resources/library.js';
import type { Surface } from '../../../resources/materials/material-options.js';
import { beside, DRAWN, type RenderContext } from '../../render-context.js';
import { addCulling, addDrawPass } from '../draws/draw-pass.js';
import { defineMeshPass, describeVariant, variantKey } from '../draws/mesh-pass.js';
import { PICK_FORMAT } from '../pick/pick-map.js';

const colorFormats = {
  gBufferAlbedo: 'rgba8srgb',
  gBufferNormal: 'rgba16float',
  gBufferEmissive: 'rg11b10float',
  gBufferMotion: 'rg16float',
} as const;
export const DEPTH_FORMAT = 'depth32float';

const formats = { ...colorFormats, gBufferDepth: DEPTH_FORMAT } as const;
const colors = [...Object.keys(colorFormats), 'pickMap'];

/** The uses that glsl/g-buffer.glsl needs. */
export type GBuffer = Record<Exclude<keyof typeof colorFormats, 'gBufferMotion'> | 'gBufferDepth', ResourceUse>;

export interface DrawnView {
  surfaces: GBuffer;
  motion: ResourceUse;
}

const meshPass = defineMeshPass({
  name: 'G-buffer',
  projection: beside(import.meta.url, 'projection.glsl'),
  fragment: beside(import.meta.url, 'g-buffer.frag.glsl'),
  motion: true,
  raster: { colorFormats: [...Object.values(colorFormats), PICK_FORMAT], depthFormat: DEPTH_FORMAT },
});

/** The formats of `GBuffer`, for the passes that users declare before there is a plan. */
export const gBufferFormats = {
  gBufferAlbedo: formats.gBufferAlbedo,
  gBufferNormal: formats.gBufferNormal,
  gBufferEmissive: formats.gBufferEmissive,
  gBufferDepth: formats.gBufferDepth,
};

/** Compiles the surface's plainest pipeline now, so that its errors show here and not in a frame. */
export async function loadSurface(loop: FrameLoop, library: Library, url: string): Promise<Surface> {
  const surface = library.addSurface(url);
  const pipeline = await loop.createPipeline(describeVariant(meshPass, surface, 0));
  publishPipeline(library.pipelines, variantKey(meshPass, surface, 0), pipeline);
  return surface;
}

/** A view with no forward pass uses `anyKey`, which draws blended objects as opaque. */
export function addGBuffer(context: RenderContext, pipelineKeys: 'anyKey' | 'opaqueKey' = 'opaqueKey'): DrawnView {
  const { plan, shape, viewOf, width, height } = context;
  const target = (name: keyof typeof formats) =>
    plan.createTexture({ name, format: formats[name], width, height, usage: DRAWN });
  const albedo = target('gBufferAlbedo');
  const normal = target('gBufferNormal');
  const emissive = target('gBufferEmissive');
  const motion = target('gBufferMotion');
  const depth = target('gBufferDepth');

  // With no previous frame, the current buffers are bound, and the shader does not read them.
  const previousObjects = plan.importBuffer('previous objects', (inputs) => {
    const copy = viewOf(inputs).previous?.transforms?.objects ?? inputs.scene.placed[shape.origin].copy;
    return copy.buffer;
  });
  const previousPoses = plan.importBuffer('previous poses', (inputs) => {
    const copy = viewOf(inputs).previous?.transforms?.poses ?? inputs.scene.poses.copy;
    return copy.buffer;
  });
  addDrawPass(context, {
    meshPass,
    list: 'camera',
    culled: addCulling(context, 'cull camera', { list: 'camera', pipelineKeys }),
    colors,
    depth: 'gBufferDepth',
    uses: {
      gBufferAlbedo: use.clearedColor(albedo),
      gBufferNormal: use.clearedColor(normal),
      gBufferEmissive: use.clearedColor(emissive),
      gBufferMotion: use.clearedColor(motion),
      gBufferDepth: use.clearedDepth(depth),
      pickMap: use.clearedColor(context.pickMap),
      previousObjects: use.read(previousObjects),
      previousPoses: use.read(previousPoses),
    },
  });
  const surfaces = {
    gBufferAlbedo: use.read(albedo),
    gBufferNormal: use.read(normal),
    gBufferEmissive: use.read(emissive),
    gBufferDepth: use.read(depth),
  };
  return { surfaces, motion: use.read(motion) };
}
