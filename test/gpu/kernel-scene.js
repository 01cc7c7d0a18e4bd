// Seeded tables for the kernels, with everything in them that a system could write.
import { mat4d } from 'wgpu-matrix';
import { Change } from '../../dist/engine/gpu/kernels.js';
import { frustumPlanes } from '../../dist/engine/scene/jobs/frustum.js';
import { Random } from '../../dist/samples/city-night/random.js';

export function shared(Type, length, valueAt = () => 0) {
  const array = new Type(new SharedArrayBuffer(length * Type.BYTES_PER_ELEMENT));
  for (let index = 0; index < length; index++) array[index] = valueAt(index);
  return array;
}

const REUSED_ID = 2 ** 20 + 3;
const ORIGIN = [1e9, 0, -1e9];

/**
 * Rows lie along x, so that some cells are inside a view, some cross it and some are outside.
 * `alike` gives every row that mesh, and makes the cells uniform.
 */
export function createTables({ seed, count, parts = 0, basis = false, alike }) {
  const random = new Random(seed, 'kernels');
  const floats = (length, low, high) => shared(Float32Array, length, () => random.between(low, high));
  const picks = (choices) => shared(Uint32Array, count, () => random.pick(choices));
  const mostly = (usual, rare) => (random.chance(0.02) ? random.pick(rare) : usual);
  const place = (at) => ORIGIN[at % 3] + random.between(-20, 20) + (at % 3 === 0 ? at / 30 : 0);
  const columns = {
    position: shared(Float64Array, count * 3, (at) => mostly(place(at), [Number.NaN, Number.POSITIVE_INFINITY])),
    rotation: floats(count * 4, -2, 2),
    scale: floats(count * 3, -2, 2),
    tint: floats(count * 3, -0.2, 1.2),
    tintAlpha: floats(count, -0.2, 1.2),
    castShadow: shared(Uint32Array, count, () => mostly(1, [0, 256])),
    data: floats(count * 2, -9, 9),
    lightColor: floats(count * 3, 0, 2),
    mesh: picks([0, 1, 1, 2, 2, 3, REUSED_ID, REUSED_ID, 4000]),
    material: picks([0, 0, 1, 1, 2, 2, 0xffffffff]),
    alive: shared(Uint32Array, count, () => mostly(1, [0])),
    visible: shared(Uint32Array, count, () => mostly(1, [0, 256])),
    layers: shared(Uint32Array, count, () => mostly(1, [0, 2, 2 ** 31, 2 ** 31 + 2])),
    ...(basis && { $basis: floats(count * 9, -2, 2) }),
  };
  if (alike !== undefined) {
    for (const name of ['alive', 'visible', 'castShadow']) columns[name].fill(1);
    columns.position.set(columns.position.map((_, at) => place(at)));
    columns.scale.set(columns.scale.map((factor) => Math.abs(factor) + 0.01));
    // The rows of every other cell share a scale.
    columns.scale.set(columns.scale.map((factor, at) => (Math.floor(at / 768) % 2 ? factor : 0.5 + (at % 3))));
    columns.mesh.fill(alike);
    columns.material.fill(2);
    // Whole cells are in the view's layers or not, and the last mixes them.
    for (let first = 0; first + 256 < count; first += 256)
      columns.layers.fill(first === 768 ? 2 : 1, first, first + 256);
  }
  const partWords = Array.from({ length: parts }, (_, part) => [...floats(12, -2, 2), 1 + (part % 2), part % 3]);
  const prefab = { parts: Float64Array.from(partWords.flat()), lights: floats(32, 0.1, 3).fill(0, 13, 14) };

  const spansFor = (items) =>
    Array.from({ length: Math.ceil(count / 256) * items }, (_, cell) => {
      const firstRow = Math.floor(cell / items) * 256;
      return [firstRow, Math.min(256, count - firstRow), cell, cell % items, Change.everything];
    });
  const [spans, lightSpans] = [spansFor(Math.max(parts, 1)), spansFor(2)];
  const words = (length) => shared(Uint32Array, length);
  const [cellCount, rows] = [spans.length, spans.length * 256];
  const world = {
    cellCount,
    objects: {
      sphere: shared(Float32Array, rows * 4),
      mesh: words(rows),
      material: words(rows),
      mirrored: words(rows),
      layers: words(rows),
      castShadow: words(rows),
    },
    cells: {
      bounds: shared(Float32Array, cellCount * 8),
      sharedScale: shared(Float32Array, cellCount * 3),
      count: words(cellCount),
      hasPoses: words(cellCount),
      isUniform: words(cellCount),
      recordWords: words(cellCount),
      sentWords: words(cellCount),
    },
    lightCellCount: lightSpans.length,
    lights: { record: shared(Float32Array, lightSpans.length * 256 * 16), layers: words(lightSpans.length * 256) },
    lightCells: { count: words(lightSpans.length) },
  };
  const column = (Type, values) => shared(Type, values.length, (index) => values[index]);
  const meshes = {
    id: column(Uint32Array, [0, 1, 2, REUSED_ID]),
    sphere: floats(16, 0.1, 1),
    pose: words(4),
    coarser: column(Uint32Array, [0, 2, 0, 0]),
    lodLimit: column(Float32Array, [Number.POSITIVE_INFINITY, 40 ** 2, 90 ** 2, Number.POSITIVE_INFINITY]),
    lastLimit: column(Float32Array, [0, 90 ** 2, 90 ** 2, Number.POSITIVE_INFINITY]),
  };
  const source = { world, meshes, meshCount: 4, materials: { id: column(Uint32Array, [0, 1, 2]) } };

  const lens = mat4d.multiply(mat4d.ortho(30, 110, -40, 40, 0, 1), mat4d.lookAt([0, 0, 0], [0, 0, -1], [0, 1, 0]));
  const view = {
    planes: frustumPlanes(lens, [0, 0, -1], [0, 0, -40]),
    eye: Float32Array.of(10, 0, 5),
    layers: 2 ** 31 + 1,
    isShadowMap: true,
    rangeScale: 2,
    leastRange: 1,
    smallestRadius: 0.3,
    pipelineKeys: column(Uint32Array, [1, 0xffffffff, 0]),
    keyCount: 2,
  };
  const [partitions, instancesEach, drawsEach] = [2, rows, 16];
  const list = { partitions, instancesEach, drawsEach, instances: words(2 * rows), draws: words(96), counts: words(4) };
  return {
    scene: { world, source, origin: Float64Array.from(ORIGIN) },
    group: { count, columns, prefab },
    records: shared(Float32Array, rows * 16, () => Number.NaN),
    spans,
    lightSpans,
    view,
    list,
  };
}
