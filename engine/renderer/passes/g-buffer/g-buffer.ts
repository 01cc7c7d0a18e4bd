// Fills the G-buffer from the visibility buffer, in compute. No target is cleared, and a material runs once a pixel.

import { type ResourceUse, type TaskId, use } from '../../../frame/plan/declarations.js';
import type { Format } from '../../../gpu/protocol.js';
import { Feature, UNSIDED } from '../../../resources/draw-features.js';
import type { Compile, RenderContext } from '../../render-context.js';
import { beside, COMPUTED } from '../../render-context.js';
import { defineMeshPass } from '../draws/mesh-pass.js';
import { ARGUMENT_BYTES } from '../raster/batch-recorder.js';
import { DEPTH_FORMAT } from '../raster/raster-target.js';
import { loadVisibility } from '../visibility/visibility.js';
import { type MaterialParams, TILE_LISTS, TILE_PIXELS } from './record-materials.js';
import type { ResolveParams } from './record-resolve.js';

const RECORD_RESOLVE = beside(import.meta.url, 'record-resolve.js');
const RECORD_MATERIALS = beside(import.meta.url, 'record-materials.js');
const RECORD_DISPLACED = beside(import.meta.url, '../surfaces/record-displaced.js');

/** The textures of glsl/g-buffer.glsl. Users' passes are declared with these before there is a plan. */
export const gBufferFormats = {
  gBufferAlbedo: 'rgba8unorm',
  gBufferNormal: 'rgba16float',
  gBufferEmissive: 'rg11b10float',
  gBufferDepth: DEPTH_FORMAT,
} as const;

export type GBuffer = Record<keyof typeof gBufferFormats, ResourceUse>;

export interface DrawnView {
  surfaces: GBuffer;
  motion: ResourceUse;
}

/** What g-buffer/triangle.glsl needs besides the mesh uses, and the task that fills the table of draws. */
export interface VisibleTriangles {
  uses: Record<'draws' | 'ids' | 'drawIndices', ResourceUse>;
  /** What a dispatch for each material variant needs too. */
  tileUses: Record<'tiles' | 'tileArguments', ResourceUse>;
  tableReady: TaskId;
}

/** A view with no forward pass uses `anyKey`, which draws blended objects as opaque. */
export type AddGBuffer = (
  context: RenderContext,
  pipelineKeys?: 'anyKey' | 'opaqueKey',
) => DrawnView & { triangles: VisibleTriangles };

export const materials = defineMeshPass({
  name: 'G-buffer',
  shaders: { compute: beside(import.meta.url, 'material.comp.glsl') },
  features: Feature.detailed | Feature.wide | Feature.posed | Feature.sprite | Feature.displaced | UNSIDED,
  shades: 'all',
  switches: ['DERIVATIVES'],
});

const resolving = { shaders: { compute: beside(import.meta.url, 'resolve.comp.glsl') }, shades: 'none' } as const;
export const resolvePasses: ResolveParams = {
  still: defineMeshPass({ ...resolving, name: 'resolve', features: 0 }),
  moving: defineMeshPass({
    ...resolving,
    name: 'resolve motion',
    features: Feature.posed,
    switches: ['MOTION', 'SPRITES'],
  }),
};

export const displacedMotion = defineMeshPass({
  name: 'displaced motion',
  shaders: { compute: beside(import.meta.url, '../surfaces/motion.comp.glsl') },
  features: Feature.posed | Feature.sprite | Feature.displaced,
  shades: 'none',
  switches: ['MOTION'],
});

/** With no previous frame these are the current buffers, and the shader does not read them. */
export function previousTransformsOf({ plan, shape, viewOf }: RenderContext) {
  const objects = plan.importBuffer('previous objects', (inputs) => {
    const copy = viewOf(inputs).previous?.transforms?.objects ?? inputs.scene.placed[shape.origin].copy;
    return copy.buffer;
  });
  const poses = plan.importBuffer('previous poses', (inputs) => {
    const copy = viewOf(inputs).previous?.transforms?.poses ?? inputs.scene.poses.copy;
    return copy.buffer;
  });
  return { previousObjects: use.read(objects), previousPoses: use.read(poses) };
}

export async function loadGBuffer(compile: Compile): Promise<AddGBuffer> {
  const [addVisibility, background] = await Promise.all([
    loadVisibility(compile),
    compile({ name: 'background', compute: beside(import.meta.url, 'background.comp.glsl') }),
  ]);

  return (context, pipelineKeys = 'opaqueKey') => {
    const { plan, values, width, height, meshUses } = context;
    const create = (name: string, format: Format) =>
      plan.createTexture({ name, format, width, height, usage: COMPUTED });
    const tileCount = Math.ceil(width / TILE_PIXELS) * Math.ceil(height / TILE_PIXELS);
    const tiles = plan.scratchBuffer('material tiles', (tileCount + 1) * TILE_LISTS * 4);
    const tileArguments = plan.scratchBuffer('tile arguments', TILE_LISTS * ARGUMENT_BYTES);
    const visible = addVisibility(context, { pipelineKeys, materials, tiles, tileArguments });
    const shared = { values, after: [visible.tableReady] };
    const read = { ...meshUses, draws: use.read(visible.draws), ids: use.read(visible.ids) };

    const [drawIndices, motion] = [create('draw indices', 'r32uint'), create('gBufferMotion', 'rg16float')];
    const previous = previousTransformsOf(context);
    plan.addPass({
      ...shared,
      name: 'resolve',
      module: RECORD_RESOLVE,
      params: resolvePasses,
      uses: {
        ...read,
        ...previous,
        finalDepth: use.read(visible.depth),
        drawIndices: use.write(drawIndices),
        pickMap: use.write(context.pickMap),
        motion: use.write(motion),
        seenObjects: use.modify(visible.seenObjects),
        tiles: use.modify(tiles),
        tileArguments: use.modify(tileArguments),
      },
    });
    if (context.frame.displacement !== 'none')
      plan.addPass({
        ...shared,
        name: displacedMotion.name,
        module: RECORD_DISPLACED,
        params: displacedMotion,
        uses: {
          ...read,
          ...previous,
          drawIndices: use.read(drawIndices),
          tiles: use.modify(tiles),
          tileArguments: use.indirect(tileArguments),
          motion: use.modify(motion),
        },
        alsoUses: context.shownTargets,
        bindless: 'all',
      });

    const tileUses = { tiles: use.read(tiles), tileArguments: use.indirect(tileArguments) };
    const albedo = create('gBufferAlbedo', gBufferFormats.gBufferAlbedo);
    const shading = create('gBufferNormal', gBufferFormats.gBufferNormal);
    const emissive = create('gBufferEmissive', gBufferFormats.gBufferEmissive);
    plan.addPass({
      ...shared,
      name: materials.name,
      module: RECORD_MATERIALS,
      params: { background, materials } satisfies MaterialParams,
      uses: {
        ...read,
        drawIndices: use.read(drawIndices),
        ...tileUses,
        albedo: use.write(albedo),
        shading: use.write(shading),
        emissive: use.write(emissive),
      },
      alsoUses: context.shownTargets,
      bindless: 'all',
    });
    const surfaces = {
      gBufferAlbedo: use.read(albedo),
      gBufferNormal: use.read(shading),
      gBufferEmissive: use.read(emissive),
      gBufferDepth: use.read(visible.depth),
    };
    const uses = { draws: read.draws, ids: read.ids, drawIndices: use.read(drawIndices) };
    return { surfaces, motion: use.read(motion), triangles: { uses, tileUses, tableReady: visible.tableReady } };
  };
}
