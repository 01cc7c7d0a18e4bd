// The scene's inner loops, which native/kernels runs as SIMD on the calling thread. Columns must be shared memory.
// The binding checks every table that it is given, so these types name only what it reads.

import { sceneLayout } from './protocol.js';

type Words = Uint32Array;
type Floats = Float32Array;

interface WorldObjects {
  cellCount: number;
  objects: { sphere: Floats; mesh: Words; material: Words; mirrored: Words; layers: Words; castShadow: Words };
  cells: Record<'bounds' | 'sharedScale', Floats> &
    Record<'count' | 'hasPoses' | 'isUniform' | 'recordWords' | 'sentWords', Words>;
}

interface WorldLights {
  lightCellCount: number;
  lights: { record: Floats; layers: Words };
  lightCells: { count: Words };
}

interface TransformScene {
  world: WorldObjects;
  source: { meshes: { id: Words; sphere: Floats; pose: Words }; materials: { id: Words } };
  origin: Float64Array;
}

interface Group {
  count: number;
  columns: Readonly<Record<string, Floats | Float64Array | Words>>;
  prefab: { parts: Float64Array; lights: Floats };
}

/** The last part of a cell's record that has changed. The parts before it are sent too. */
export const Change = { position: 0, rotation: 1, scale: 2, everything: 3 } as const;
export type Change = (typeof Change)[keyof typeof Change];

/** A span is a first row, a count, a cell of the world, which of the group's parts or lights, and a Change. */
export const SPAN_WORDS = sceneLayout.spanWords;

/** A channel is its value, its node, its Interpolation, its key count, its first time and its first key. */
export const CHANNEL_WORDS = sceneLayout.channelWords;
export const Interpolation = { STEP: 0, LINEAR: 1, CUBICSPLINE: 2 } as const;

/** An entry is a clip, a time, a weight, the first and the end of the nodes that it drives, and its Role. */
export const ENTRY_WORDS = sceneLayout.entryWords;
export const Role = { continuesLayer: 0, endsLayer: 1, additive: 2 } as const;

export interface KernelRig {
  readonly parents: Words;
  /** Four floats for each value. */
  readonly rest: Floats;
  /** Each clip's first channel, and then the end of the last one's. */
  readonly clipStarts: Words;
  readonly channels: Words;
  readonly times: Floats;
  /** Four floats each. */
  readonly keys: Floats;
  readonly bindingNodes: Words;
  /** Three rows of each binding's matrix. */
  readonly bindings: Floats;
}

interface PoseBatch {
  /** For each character: its first entry, their count, its first row of `bases` or 0, and its first row of output. */
  requests: Words;
  entries: Floats;
  bases: Floats;
  held: Words;
}

export interface Kernels {
  /**
   * Updates the world's cells, and writes what changed of their records, one after another. Each cell's `sentWords` is
   * the length of its own. native/kernels/transform-objects.cpp gives the layout.
   */
  transformObjects(scene: TransformScene, group: Group, spans: Words, records: Floats): void;
  transformLights(scene: { world: WorldLights; origin: Float64Array }, group: Group, spans: Words): void;
  /** Fills one partition of the list. */
  cullObjects(
    source: { world: WorldObjects; meshCount: number; meshes: { coarser: Words; lodLimit: Floats; lastLimit: Floats } },
    view: {
      planes: Floats;
      eye: Floats;
      /** Levels of detail are chosen by `lodScale` times the squared distance from the eye, plus `lodOffset`. */
      lodScale?: number;
      lodOffset?: number;
      layers: number;
      isShadowMap?: boolean;
      smallestRadius?: number;
      pipelineKeys: Words;
      keyCount: number;
    },
    list: Record<'partitions' | 'instancesEach' | 'drawsEach', number> &
      Record<'instances' | 'draws' | 'counts', Words>,
    partition: number,
  ): void;
  /** Copies the lights that intersect the frustum, and returns their count. `records` has room for all the cells. */
  cullLights(
    world: WorldLights,
    view: { planes: Floats; layers: number; rangeScale?: number; leastRange?: number },
    records: Floats,
  ): number;
  /** Samples and blends each character's entries, and writes all its values. */
  mixClips(rig: KernelRig, batch: PoseBatch, values: Floats): void;
  /** The same, but it writes palettes: the morph weights, and three rows for each of the first bindings. */
  poseCharacters(rig: KernelRig, batch: PoseBatch, bindingCount: number, rows: Floats): void;
  /** The instruction sets that the kernels can use on this processor. They use the first. */
  listSimdTargets(): string[];
  /** For tests: makes every thread of the process use that one. */
  chooseSimdTarget(target: string): void;
}
