import { merge } from '../../../common/merge.js';
import { type PassContext, type PassDeclaration, type ResourceUse, use } from '../../../frame/plan/declarations.js';
import type { Constants } from '../../../gpu/command-encoder.js';
import type { TextureView } from '../../../gpu/resources.js';
import type { DrawSource } from '../../../resources/library.js';
import type { CulledView } from '../../../scene/frame-culling.js';
import { type DrawList, latestWorkOf } from '../../../scene/jobs/draw-list.js';
import type { SceneFrame } from '../../../scene/scene-frames.js';
import type { RenderContext, Uses } from '../../render-context.js';
import type { MeshPass } from './mesh-pass.js';
import { MeshRecorder } from './mesh-recorder.js';

/** Opening a list, and binding all that it needs, costs as much as recording this many. */
const DRAWS_WORTH_A_LIST = 600;
/** While a view is recorded the other workers cull the next, so only the last is split as far as that pays. */
const DRAWS_A_LIST_OF_EARLIER_VIEWS = 4 * DRAWS_WORTH_A_LIST;

export function listsFor(list: DrawList, workers: number, isLastView = false): number {
  const drawsEach = isLastView ? DRAWS_WORTH_A_LIST : DRAWS_A_LIST_OF_EARLIER_VIEWS;
  return Math.min(1 + Math.floor(latestWorkOf(list) / drawsEach), list.partitions, workers);
}

export const meshUsesOf = (scene: SceneFrame, view: ResourceUse): Uses => ({
  view,
  vertices: use.geometry(scene.library.vertices),
  indices: use.geometry(scene.library.indices),
  morphs: use.read(scene.library.morphs),
  poses: use.read(scene.poses),
  objects: use.read(scene.objects),
  materials: use.read(scene.materials),
});

interface Drawing {
  meshPass: MeshPass;
  /** Names among the pass's uses. */
  colors: readonly string[];
  depth: string;
  constants?: Constants;
}

interface DrawPass extends Drawing {
  uses: Uses;
  alsoUses?: readonly ResourceUse[];
  isLastView?: boolean;
}

type DrawParams = Drawing & { list: DrawList; source: DrawSource };

/** Declares a pass that clears its targets and draws a culled view, split over the workers. */
export function drawPass(
  context: RenderContext,
  { task, list }: CulledView,
  { meshPass, colors, depth, constants, uses, alsoUses, isLastView }: DrawPass,
): PassDeclaration {
  const { drawSource: source, textures } = context.scene.library;
  return {
    name: meshPass.name,
    module: import.meta.url,
    params: { meshPass, colors, depth, constants, list, source } satisfies DrawParams,
    chunks: listsFor(list, context.frame.workers, isLastView),
    after: [task],
    uses: merge(uses, context.meshUses),
    alsoUses,
    settledUses: textures.settled,
  };
}

/** The pass's first chunk clears the targets. */
export function beginDrawing(
  { commands, resources, chunk }: PassContext<unknown>,
  colors: readonly string[],
  depth: string,
): void {
  commands.beginRendering({
    colors: colors.map((name) => ({
      view: resources[name] as TextureView,
      clear: chunk === 0 ? [0, 0, 0, 0] : undefined,
    })),
    depth: { view: resources[depth] as TextureView, clear: chunk === 0 ? 0 : undefined },
  });
}

export default function recordDraws(context: PassContext<DrawParams>): void {
  const { params, chunk, chunks } = context;
  const first = Math.floor((params.list.partitions * chunk) / chunks);
  const end = Math.floor((params.list.partitions * (chunk + 1)) / chunks);
  beginDrawing(context, params.colors, params.depth);
  const recorder = new MeshRecorder(context, params.meshPass, params.source);
  recorder.setConstants(params.constants);
  recorder.drawPartitions(params.list, first, end);
  context.commands.endRendering();
}
