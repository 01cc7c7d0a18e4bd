import type { FrameLoop } from '../../../frame/app/frame-loop.js';
import { type ResourceUse, use } from '../../../frame/plan/declarations.js';
import { publishPipeline } from '../../../gpu/shared-pipelines.js';
import type { Library } from '../../../resources/library.js';
import type { Surface } from '../../../resources/materials/material-options.js';
import { beside, DRAWN, type RenderContext } from '../../render-context.js';
import { drawPass } from '../draws/draw-pass.js';
import { defineMeshPass, describeVariant, variantKey } from '../draws/mesh-pass.js';
import { PICK_FORMAT } from '../pick/picker.js';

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

/** Compiles the surface's plainest pipeline now, so that its errors show here and not in a frame. */
export async function loadSurface(loop: FrameLoop, library: Library, url: string): Promise<Surface> {
  const surface = library.addSurface(url);
  const pipeline = await loop.createPipeline(describeVariant(meshPass, surface, 0));
  publishPipeline(library.pipelines, variantKey(meshPass, surface, 0), pipeline);
  return surface;
}

/** A view with no forward pass asks for `look`, and gets what is blended as if it were opaque. */
export function addGBuffer(context: RenderContext, pipelineKeys: 'anyKey' | 'opaqueKey' = 'opaqueKey'): DrawnView {
  const { frame, scene, camera, width, height } = context;
  const { textures } = scene.library;
  const target = (name: keyof typeof formats) =>
    frame.createTexture({ name, format: formats[name], width, height, usage: DRAWN });
  const albedo = target('gBufferAlbedo');
  const normal = target('gBufferNormal');
  const emissive = target('gBufferEmissive');
  const motion = target('gBufferMotion');
  const depth = target('gBufferDepth');

  const hasPast = context.effects.antiAliasing !== undefined && context.temporal.age > 0;
  frame.addPass(
    drawPass(
      context,
      scene.culling.view('cull camera', { planes: camera.planes, eye: camera.position, pipelineKeys }),
      {
        meshPass,
        colors,
        depth: 'gBufferDepth',
        constants: {
          previousCapacity: hasPast ? scene.previousObjectCapacity : 0,
          previousPoseRows: scene.previousPoseRows,
        },
        uses: {
          gBufferAlbedo: use.clearedColor(albedo),
          gBufferNormal: use.clearedColor(normal),
          gBufferEmissive: use.clearedColor(emissive),
          gBufferMotion: use.clearedColor(motion),
          gBufferDepth: use.clearedDepth(depth),
          pickMap: use.clearedColor(context.pickMap),
          previousObjects: use.read(hasPast ? scene.previousObjects : scene.objects),
          previousPoses: use.read(hasPast ? scene.previousPoses : scene.poses),
        },
        alsoUses: textures.uses,
        isLastView: true,
      },
    ),
  );
  frame.whenRecorded.push(textures.settle);
  const surfaces = {
    gBufferAlbedo: use.read(albedo),
    gBufferNormal: use.read(normal),
    gBufferEmissive: use.read(emissive),
    gBufferDepth: use.read(depth),
  };
  return { surfaces, motion: use.read(motion) };
}
