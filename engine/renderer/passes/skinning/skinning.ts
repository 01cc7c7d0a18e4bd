// Poses and skins characters once for all the views about one origin, and their shadows. The work is declared before
// those views, whose passes read its results, but its jobs wait for the views' culling, which says who is drawn.

import { createPoseResults, MAX_POSE_JOBS, type PoseResults } from '../../../animation/jobs/pose-block.js';
import type { PoseParams } from '../../../animation/jobs/pose-job.js';
import { createPoseMarks, type PoseMarks } from '../../../animation/jobs/pose-marks.js';
import type { PlanBuilder } from '../../../frame/app/plan-builder.js';
import { type ResourceUse, type TaskId, use } from '../../../frame/plan/declarations.js';
import type { QueueType } from '../../../gpu/protocol.js';
import { POSE_ROW_WORDS } from '../../../resources/meshes/poses.js';
import { directoryRowsFor } from '../../../scene/characters.js';
import type { SceneInputs } from '../../../scene/gpu-scene.js';
import type { FrameInputs } from '../../frame-shape.js';
import { beside, type Compile, type Uses } from '../../render-context.js';

const [RESET_JOB, POSE_JOB] = ['reset-poses', 'pose'].map((name) =>
  beside(import.meta.url, `../../../animation/jobs/${name}-job.js`),
);
const [UPLOAD, RECORD] = ['upload-characters.js', 'record-skinning.js'].map((file) => beside(import.meta.url, file));
/** `kSkinnedWords` of draws/deform.glsl. */
const VERTEX_BYTES = 24;
const MAX_CACHE_BYTES = 2 ** 28;
/** More jobs balance better, but each poses the shared palettes of distant characters again. */
const JOBS_PER_WORKER = 2;

/** What a scene's frames reuse. */
export interface PoseMemory {
  marks: PoseMarks;
  results: PoseResults;
}

/** Undefined if the tick has no characters. It fits `state.poseMemory` to the scene. */
export function poseParamsOf(
  state: { poseMemory: PoseMemory | undefined },
  { tick, poses }: SceneInputs,
  largestBinding: number,
): PoseParams | undefined {
  const { characters, source } = tick;
  if (!characters) return undefined;
  const { cellCount } = source.world;
  if (!state.poseMemory || state.poseMemory.results.directory.length < cellCount) {
    const cells = Math.ceil(cellCount * 1.25);
    state.poseMemory = { marks: createPoseMarks(cells), results: createPoseResults(cells) };
  }
  // A power of two, so that a growing crowd seldom needs another buffer.
  const cacheBytes = Math.min(
    2 ** Math.ceil(Math.log2(characters.vertices * VERTEX_BYTES + 256)),
    MAX_CACHE_BYTES,
    largestBinding,
  );
  return {
    characters,
    source,
    marks: state.poseMemory.marks,
    results: state.poseMemory.results,
    stamp: tick.version % 2 ** 32,
    firstRow: tick.library.poseTable.rows + directoryRowsFor(cellCount),
    endRow: Math.floor(poses.copy.buffer.size / (POSE_ROW_WORDS * 4)),
    cacheVertices: Math.floor(cacheBytes / VERTEX_BYTES),
  };
}

export async function loadSkinning(compile: Compile, queue: QueueType) {
  const pipeline = await compile({ name: 'skin', compute: beside(import.meta.url, 'skin.comp.glsl') });

  /** Returns the job that must wait for culling, and the cache that it leads to. */
  return (
    plan: PlanBuilder<FrameInputs>,
    library: Uses,
    placed: TaskId,
  ): { posing: TaskId; skinCache: ResourceUse } => {
    const params = plan.addValue(({ posing }) => posing);
    const job = { phase: 'animate', params };
    const reset = plan.addJob({ ...job, name: 'reset poses', module: RESET_JOB, after: [placed] });
    const chunks = Math.min(plan.workers > 1 ? plan.workers * JOBS_PER_WORKER : 1, MAX_POSE_JOBS);
    const chunksIn = ({ posing }: FrameInputs) => Math.min(posing?.characters.cells ?? 0, chunks);
    const posing = plan.addJob({ ...job, name: 'pose', module: POSE_JOB, chunks, chunksIn, after: [reset] });
    plan.addPass({
      name: 'upload characters',
      phase: 'upload',
      queue: 'copy',
      module: UPLOAD,
      params,
      uses: { poses: use.copyDest(library.poses.resource) },
      after: [posing],
    });
    const cache = plan.scratchBuffer('skin cache', ({ posing }) => (posing?.cacheVertices ?? 0) * VERTEX_BYTES);
    const { vertices, morphs, poses } = library;
    const uses = { vertices, morphs, poses, result: use.write(cache) };
    // As part of the upload, it keeps the copies that follow it ahead of texture streaming.
    const pass = { name: pipeline.name, phase: 'upload', queue, module: RECORD, params: pipeline };
    plan.addPass({ ...pass, values: params, uses, after: [posing] });
    return { posing, skinCache: use.read(cache) };
  };
}
