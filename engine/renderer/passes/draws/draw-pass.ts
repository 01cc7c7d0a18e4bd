import type { PassContext, TaskId } from '../../../frame/plan/declarations.js';
import type { TextureView } from '../../../gpu/resources.js';
import type { CullJobParams } from '../../jobs/cull-job.js';
import type { ViewValues } from '../../jobs/view-values.js';
import { cascadesOf } from '../../jobs/view-values.js';
import type { RenderContext, Uses } from '../../render-context.js';
import { beside } from '../../render-context.js';
import type { ListName } from '../../views/view-lists.js';
import { listOf } from '../../views/view-lists.js';
import type { MeshPass } from './mesh-pass.js';
import { MeshRecorder } from './mesh-recorder.js';
import { splitOf } from './split.js';

const CULL_JOB = beside(import.meta.url, '../../jobs/cull-job.js');

/** Adds the jobs that fill one of the view's lists. */
export function addCulling(
  { plan, frame, values, scene }: RenderContext,
  name: string,
  params: CullJobParams,
  split = { chunks: frame.partitions, after: [scene.objectsReady] },
): TaskId {
  return plan.addJob({ name, phase: 'cull', module: CULL_JOB, params, values, ...split });
}

interface DrawParams {
  meshPass: MeshPass;
  list: ListName;
  /** Names among the pass's uses. */
  colors: readonly string[];
  depth: string;
}

interface DrawPass extends DrawParams {
  /** The task that fills the list. */
  culled: TaskId;
  uses: Uses;
}

/** Declares a pass that clears its targets and draws one of the view's lists, split over the workers. */
export function addDrawPass(context: RenderContext, { culled, uses, ...params }: DrawPass): void {
  const { split, params: splitParams } = splitOf(context, params.list, context.frame.partitions);
  context.plan.addPass({
    name: params.meshPass.name,
    module: import.meta.url,
    params: { ...params, ...splitParams },
    values: context.values,
    ...split,
    after: [culled],
    uses: { ...uses, ...context.meshUses },
    alsoUses: context.shownTargets,
    bindless: params.meshPass.fragment ? 'all' : 'cutouts',
  });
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

export default function recordDraws(context: PassContext<DrawParams, ViewValues>): void {
  const { params, values, chunk, chunks } = context;
  const list = listOf(values.lists, params.list);
  const first = Math.floor((list.partitions * chunk) / chunks);
  const end = Math.floor((list.partitions * (chunk + 1)) / chunks);
  beginDrawing(context, params.colors, params.depth);
  const recorder = new MeshRecorder(context, params.meshPass, values.lists.source);
  const { previousCapacity, previousPoseRows } = values;
  recorder.setConstants(
    typeof params.list === 'number'
      ? { lightViewProjection: cascadesOf(values)[params.list].matrix }
      : { previousCapacity, previousPoseRows },
  );
  recorder.drawPartitions(list, first, end);
  context.commands.endRendering();
}
