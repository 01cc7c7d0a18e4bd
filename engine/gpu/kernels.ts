// The scene's inner loops, which native/kernels runs as SIMD on the calling thread. Columns must be shared memory.
// The binding checks every table that it is given, so these types name only what it reads.

type Words = Uint32Array;
type Floats = Float32Array;

interface WorldObjects {
  cellCount: number;
  objects: { sphere: Floats; mesh: Words; material: Words; mirrored: Words; layers: Words };
  cells: { bounds: Floats; count: Words; hasPoses: Words; isUniform: Words };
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

/** A span is four words: a first row, a count, a cell of the world, and which of the group's parts or lights. */
export const SPAN_WORDS = 4;

export interface Kernels {
  /** Updates the world's cells, and writes their GPU records, one whole cell after another. */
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
      smallestRadius?: number;
      pipelineKeys: Words;
      keyCount: number;
    },
    list: Record<'partitions' | 'instancesEach' | 'drawsEach', number> &
      Record<'instances' | 'draws' | 'counts', Words>,
    partition: number,
  ): void;
  /** Copies the lights that intersect the frustum, and returns their count. `records` has room for all the cells. */
  cullLights(world: WorldLights, planes: Floats, layers: number, records: Floats): number;
}
