// What a file declares is checked here, before anything is allocated for it.
import { Accessor, type GLTF } from '@gltf-transform/core';
import { strideOf } from '../../resources/meshes/vertex-layouts.js';
import { badModel, checkLimit } from './refusals.js';

type Range = { buffer: number; byteOffset?: number; byteLength: number };
type Packed = Range & { count: number; byteStride: number };

export const meshoptOf = ({ extensions }: GLTF.IBufferView) =>
  (extensions?.KHR_meshopt_compression ?? extensions?.EXT_meshopt_compression) as Packed | undefined;

const sum = <Item>(items: readonly Item[] | undefined, amountOf: (item: Item) => number) =>
  (items ?? []).reduce((total, item) => total + amountOf(item), 0);

const elementBytes = ({ type, componentType }: Pick<GLTF.IAccessor, 'type' | 'componentType'>) =>
  Accessor.getElementSize(type) * Accessor.getComponentSize(componentType);

export function checkDeclaredSizes({ accessors = [], bufferViews, buffers, meshes = [] }: GLTF.IGLTF): void {
  const primitives = meshes.flatMap((mesh) => mesh.primitives);
  const stored = ({ attributes }: GLTF.IMeshPrimitive) => accessors[attributes.POSITION]?.count ?? 0;
  const indexed = (each: GLTF.IMeshPrimitive) =>
    each.indices === undefined ? stored(each) : accessors[each.indices].count;
  // Primitives may share one large accessor, and each keeps only the vertices that it uses. How many that is shows
  // only in decoding, so here the largest stands for them all. One with no indices uses every vertex.
  const largest = new Map<number | GLTF.IMeshPrimitive, { vertices: number; morphed: number }>();
  for (const primitive of primitives) {
    checkLimit('vertices', stored(primitive));
    const vertices = Math.min(stored(primitive), indexed(primitive));
    const key = primitive.indices === undefined ? primitive : primitive.attributes.POSITION;
    const other = largest.get(key);
    largest.set(key, {
      vertices: Math.max(vertices, other?.vertices ?? 0),
      morphed: Math.max(vertices * (primitive.targets?.length ?? 0), other?.morphed ?? 0),
    });
  }
  const vertices = sum([...largest.values()], (each) => each.vertices);
  const morphed = sum([...largest.values()], (each) => each.morphed);
  const indices = sum(primitives, indexed);
  checkLimit('vertices', vertices + morphed);
  checkLimit('indices', indices);
  // In the narrowest layouts.
  checkLimit('meshBytes', 4 * (vertices * strideOf(0) + morphed * 3 + indices));
  checkLimit(
    'fileBytes',
    sum(buffers, (buffer) => buffer.byteLength),
  );
  checkLimit(
    'decodedBytes',
    sum(accessors, (accessor) => accessor.count * elementBytes(accessor)),
  );
  const unpacked = (packed?: Packed) => (packed ? packed.count * packed.byteStride : 0);
  checkLimit(
    'decodedBytes',
    sum(bufferViews, (view) => unpacked(meshoptOf(view))),
  );
}

/** Every view must lie in its buffer, and every accessor in its view. `lengths` are the buffers' real ones. */
export function checkRanges({ accessors = [], bufferViews = [] }: GLTF.IGLTF, lengths: (number | undefined)[]): void {
  const viewLengths = bufferViews.map((view, index) => {
    const packed = meshoptOf(view);
    const { buffer, byteOffset = 0, byteLength } = packed ?? view;
    const [end, length] = [byteOffset + byteLength, lengths[buffer]];
    if (length === undefined) throw badModel(`buffers[${buffer}] is missing: it has no uri, and no GLB chunk holds it`);
    if (end > length)
      throw badModel(`bufferViews[${index}] ends at byte ${end} of the ${length} in buffers[${buffer}]`);
    return packed ? packed.count * packed.byteStride : byteLength;
  });

  const checkFit = (path: string, place: { bufferView?: number; byteOffset?: number }, count: number, size: number) => {
    const { bufferView, byteOffset = 0 } = place;
    if (bufferView === undefined || count === 0) return;
    const [stride, length] = [bufferViews[bufferView].byteStride || size, viewLengths[bufferView]];
    if (stride < size) throw badModel(`${path} has elements of ${size} bytes, but its view's stride is ${stride}`);
    const end = byteOffset + (count - 1) * stride + size;
    if (end > length) throw badModel(`${path} ends at byte ${end} of the ${length} in bufferViews[${bufferView}]`);
  };
  for (const [index, accessor] of accessors.entries()) {
    const [path, size, { count, sparse }] = [`accessors[${index}]`, elementBytes(accessor), accessor];
    checkFit(path, accessor, count, size);
    if (!sparse) continue;
    if (sparse.count > count) throw badModel(`${path} replaces ${sparse.count} of its ${count} elements`);
    const indexBytes = Accessor.getComponentSize(sparse.indices.componentType);
    checkFit(`${path}.sparse.indices`, sparse.indices, sparse.count, indexBytes);
    checkFit(`${path}.sparse.values`, sparse.values, sparse.count, size);
  }
}

/** glTF-Transform silently drops out-of-range sparse indices. Compressed indices cannot be checked here. */
export function checkSparseIndices(
  { accessors = [], bufferViews = [] }: GLTF.IGLTF,
  bytesOf: (buffer: number) => Buffer,
): void {
  for (const [index, { count, sparse }] of accessors.entries()) {
    if (!sparse) continue;
    const { bufferView, byteOffset = 0, componentType } = sparse.indices;
    const [view, size] = [bufferViews[bufferView], Accessor.getComponentSize(componentType)];
    if (meshoptOf(view)) continue;
    const bytes = bytesOf(view.buffer).subarray((view.byteOffset ?? 0) + byteOffset);
    for (let at = 0; at < sparse.count; at++) {
      const element = bytes.readUIntLE(at * (view.byteStride ?? size), size);
      if (element >= count)
        throw badModel(`accessors[${index}].sparse has the index ${element}, out of range for its ${count} elements`);
    }
  }
}

/** The nodes must form trees, whose roots are what scenes list. */
export function checkHierarchy({ nodes = [], scenes = [] }: GLTF.IGLTF): void {
  const parents = new Map<number, number>();
  for (const [parent, { children = [] }] of nodes.entries()) {
    for (const child of children) {
      const other = parents.get(child);
      if (other !== undefined) {
        throw badModel(
          `nodes[${child}] is a child of both nodes[${other}] and nodes[${parent}]: a cycle, or two parents`,
        );
      }
      parents.set(child, parent);
    }
  }
  const unreached = new Set(nodes.keys());
  let level = [...unreached].filter((node) => !parents.has(node));
  for (let depth = 1; level.length > 0; depth++) {
    checkLimit('depth', depth);
    for (const node of level) unreached.delete(node);
    level = level.flatMap((node) => nodes[node].children ?? []);
  }
  const [stray] = unreached;
  if (stray !== undefined) throw badModel(`the ancestors of nodes[${stray}] form a cycle`);

  for (const [index, scene] of scenes.entries()) {
    const child = scene.nodes?.find((node) => parents.has(node));
    if (child !== undefined) throw badModel(`scenes[${index}] lists nodes[${child}] as a root, but it has a parent`);
  }
}
