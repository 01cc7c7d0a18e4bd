// Sorts culled draws into batches, numbers their primitives, and uploads the table. The scene alone decides the order,
// and so which of two surfaces at one depth is seen.

import { FrameplanError } from '../../../common/errors.js';
import type { PassContext } from '../../../frame/plan/declarations.js';
import { writeBuffer } from '../../../gpu/resources.js';
import { FEATURE_SETS, Feature, VIEW_ONLY } from '../../../resources/draw-features.js';
import type { DrawSource } from '../../../resources/library.js';
import type { CullSource } from '../../../scene/jobs/culling.js';
import { DRAW_WORDS, type DrawList } from '../../../scene/jobs/draw-list.js';
import { touchesSphere } from '../../../scene/jobs/frustum.js';
import { featuresOf, type MeshPass, variantKey } from '../draws/mesh-pass.js';
import type { Batch, DrawTable, MaterialVariant } from './draw-table.js';
import { MAX_BATCHES, TABLE_DRAW_WORDS } from './draw-table.js';
import type { Viewport } from './raster-target.js';

/** So that three vertices of each can be counted in 32 bits. */
const MAX_PRIMITIVES = 2 ** 30;

export interface TableOptions {
  /** Draws that share a pipeline of this pass share a batch. */
  hardware: MeshPass;
  /** Absent for a shadow map, which also leaves out lines and points. */
  materials: MeshPass | undefined;
  /** How many primitives may be left to the hardware in one phase. */
  listCapacity: number;
}

interface OpenBatch extends MaterialVariant {
  viewport: number;
  key: number;
  /** The ends of its chain in `sorted`. */
  first: number;
  last: number;
}

/** A sorted draw: its mesh, its flags, its instance count, where its instances are among the table's, and its batch's next. */
const [MESH, FLAGS, COUNT, INSTANCES, NEXT, SORTED_WORDS] = [0, 1, 2, 3, 4, 5];
const END = -1;

/** This worker's scratch. An array for each batch would be the frame's largest garbage. */
let sorted = new Int32Array(0);
let words = new Uint32Array(0);
let floats = new Float32Array(0);

function isAnyWithin(
  planes: Float32Array,
  spheres: Float32Array,
  objects: Uint32Array,
  first: number,
  count: number,
): boolean {
  for (let instance = first; instance < first + count; instance++)
    if (touchesSphere(planes, spheres, objects[instance] * 4)) return true;
  return false;
}

class DrawSorter {
  readonly batches: OpenBatch[] = [];
  readonly variants: MaterialVariant[] = [];
  drawCount = 0;
  instanceWords = 0;
  /** Where each list's instances start. Viewports that share a list share those. */
  private readonly listStarts = new Map<DrawList, number>();
  private readonly variantIndices = new Map<number, number>();

  constructor(
    private readonly source: CullSource,
    private readonly options: TableOptions,
  ) {}

  add({ list, planes: planesOf }: Viewport, viewport: number): void {
    const { partitions, counts, draws, drawsEach } = list;
    const planes = planesOf?.();
    let instanceWord = this.listStarts.get(list) ?? this.instanceWords;
    this.listStarts.set(list, instanceWord);
    const places = new Map<number, { batch: OpenBatch; flags: number }>();
    const batches = new Map<number, OpenBatch>();
    for (let partition = 0; partition < partitions; partition++) {
      const first = partition * drawsEach * DRAW_WORDS;
      let instance = partition * list.instancesEach;
      for (let at = first; at < first + counts[partition * 2] * DRAW_WORDS; at += DRAW_WORDS) {
        const features = featuresOf(this.source, draws[at], draws[at + 1]);
        const pipelineKey = draws[at] >> 1;
        const isOutside =
          planes && !isAnyWithin(planes, this.source.world.objects.sphere, list.instances, instance, draws[at + 2]);
        if (!isOutside && (this.options.materials || !(features & VIEW_ONLY))) {
          let place = places.get(pipelineKey * FEATURE_SETS + features);
          if (!place) {
            const batch = this.batchFor(batches, viewport, pipelineKey, features);
            const tag = this.options.materials
              ? this.variantFor(this.options.materials, pipelineKey, features)
              : viewport;
            place = { batch, flags: features + tag * FEATURE_SETS };
            places.set(pipelineKey * FEATURE_SETS + features, place);
          }
          this.append(place.batch, draws[at + 1], place.flags, draws[at + 2], instanceWord);
        }
        instanceWord += draws[at + 2];
        instance += draws[at + 2];
      }
    }
    this.instanceWords = Math.max(this.instanceWords, instanceWord);
    this.batches.push(...[...batches.values()].sort((a, b) => a.key - b.key));
  }

  private append(batch: OpenBatch, mesh: number, flags: number, count: number, instanceWord: number): void {
    const at = this.drawCount++ * SORTED_WORDS;
    if (at === sorted.length) {
      const full = sorted;
      sorted = new Int32Array(Math.max(2 * at, 1024 * SORTED_WORDS));
      sorted.set(full);
    }
    sorted[at + MESH] = mesh;
    sorted[at + FLAGS] = flags;
    sorted[at + COUNT] = count;
    sorted[at + INSTANCES] = instanceWord;
    sorted[at + NEXT] = END;
    if (batch.first === END) batch.first = at;
    else sorted[batch.last + NEXT] = at;
    batch.last = at;
  }

  private batchFor(batches: Map<number, OpenBatch>, viewport: number, pipelineKey: number, features: number) {
    const key = variantKey(this.options.hardware, this.source.pipelineKeys[pipelineKey].surface, features);
    const batch = batches.get(key) ?? { viewport, pipelineKey, features, key, first: END, last: END };
    batches.set(key, batch);
    return batch;
  }

  private variantFor(materials: MeshPass, pipelineKey: number, features: number): number {
    const key = variantKey(materials, this.source.pipelineKeys[pipelineKey].surface, features);
    const index = this.variantIndices.get(key) ?? this.variants.push({ pipelineKey, features });
    this.variantIndices.set(key, index);
    return index;
  }
}

/** Half of the list is shared out evenly and half by size, and no batch gets more than it could fill. */
function shareList(batches: Batch[], capacity: number, primitives: number): void {
  let start = 0;
  for (const batch of batches) {
    const size = batch.endId - batch.firstId;
    const share = Math.floor((capacity / 2) * (1 / batches.length + size / primitives));
    batch.listStart = start;
    batch.listCapacity = Math.min(size, share);
    start += batch.listCapacity;
  }
}

/** Fills `words` with the draws. */
function numberDraws({ batches: open, drawCount }: DrawSorter, { meshes }: DrawSource) {
  const drawWords = drawCount * TABLE_DRAW_WORDS;
  if (words.length < drawWords) {
    words = new Uint32Array(drawWords * 2);
    floats = new Float32Array(words.buffer);
  }
  const batches: Batch[] = [];
  let [at, id, instanceCount, triangleCount] = [0, 0, 0, 0];
  for (const { viewport, pipelineKey, features, first } of open) {
    const [firstId, firstDraw] = [id, at / TABLE_DRAW_WORDS];
    const corners = features & Feature.points ? 1 : features & Feature.lines ? 2 : 3;
    for (let from = first; from !== END; from = sorted[from + NEXT]) {
      const mesh = sorted[from + MESH];
      const primitives = meshes.draw[mesh * 3] / corners;
      if (primitives === 0) continue;
      words[at++] = id;
      words[at++] = instanceCount;
      words[at++] = drawWords + sorted[from + INSTANCES];
      words[at++] = primitives;
      words[at++] = meshes.draw[mesh * 3 + 1];
      words[at++] = meshes.draw[mesh * 3 + 2];
      words[at++] = meshes.pose[mesh];
      words[at++] = sorted[from + FLAGS];
      for (let part = 0; part < 4; part++) floats[at++] = meshes.sphere[mesh * 4 + part];
      id += primitives * sorted[from + COUNT];
      instanceCount += sorted[from + COUNT];
    }
    if (corners === 3) triangleCount += id - firstId;
    const [endId, endDraw] = [id, at / TABLE_DRAW_WORDS];
    if (endId > firstId)
      batches.push({
        viewport,
        pipelineKey,
        features,
        firstId,
        endId,
        firstDraw,
        endDraw,
        listStart: 0,
        listCapacity: 0,
      });
  }
  return { batches, primitives: id, instanceCount, triangleCount, drawCount: at / TABLE_DRAW_WORDS };
}

/** The instances are left to upload-instances.ts, since there may be millions. */
export function buildTable(
  { allocate }: PassContext<unknown>,
  source: CullSource,
  viewports: readonly Viewport[],
  options: TableOptions,
): Omit<DrawTable, 'usesCompute'> {
  const sorter = new DrawSorter(source, options);
  for (const [index, viewport] of viewports.entries()) sorter.add(viewport, index);
  const { primitives, ...numbered } = numberDraws(sorter, source);
  const { variants, instanceWords } = sorter;
  if (primitives > MAX_PRIMITIVES)
    throw new FrameplanError('LIMIT_EXCEEDED', `a view or a shadow map draws at most ${MAX_PRIMITIVES} triangles`);
  if (Math.max(numbered.batches.length, variants.length) > MAX_BATCHES)
    throw new FrameplanError('LIMIT_EXCEEDED', `a view or a shadow map changes pipeline at most ${MAX_BATCHES} times`);
  shareList(numbered.batches, options.listCapacity, primitives);

  const drawWords = sorter.drawCount * TABLE_DRAW_WORDS;
  const uploaded = allocate(Math.max(drawWords + instanceWords, 1) * 4);
  if (drawWords > 0) writeBuffer(uploaded.buffer, uploaded.offset, words.subarray(0, drawWords));
  return { ...numbered, variants, uploaded, drawWords };
}
