import { Accessor, type Primitive, type PrimitiveTarget } from '@gltf-transform/core';
import { boundsOfPrimitive } from '../../animation/primitive-bounds.js';
import type { PrimitiveData } from '../../animation/skeleton-data.js';
import { boundsOfPoints, centreOf, radiusOf, vec3Of } from '../../common/bounds.js';
import type { MeshData } from '../../resources/meshes/mesh.js';
import { prepareMesh } from '../../resources/meshes/prepare-mesh.js';
import type { TakeWords } from '../../resources/meshes/shared-words.js';
import { MAX_INFLUENCES } from '../../resources/meshes/vertex-layouts.js';
import { checkFinite, floatsOf, zeroNonFinite } from './accessors.js';
import { joinInfluences } from './influences.js';
import { badModel } from './refusals.js';
import { withTangents } from './tangents.js';
import { compactVertices, listIndices } from './topology.js';
import type { VertexNeeds } from './variants.js';

/**
 * A mesh more than this many radii from its origin is recentred, or float rounding would make it jitter as it turns.
 */
const FAR_RADII = 100;

function indicesOf(primitive: Primitive, vertices: number, path: string) {
  const accessor = primitive.getIndices();
  const run = accessor?.getArray() ?? undefined;
  if (accessor && (accessor.getElementSize() !== 1 || accessor.getComponentType() === Accessor.ComponentType.FLOAT)) {
    throw badModel(`the indices of ${path} must be scalar integers`);
  }
  for (let at = 0; run && at < run.length; at++) {
    if (run[at] < 0 || run[at] >= vertices) {
      throw badModel(`${path} has the index ${run[at]}, out of range for its ${vertices} vertices`);
    }
  }
  return listIndices(primitive.getMode(), run, vertices);
}

function geometryOf(
  primitive: Primitive,
  uvSets: readonly number[],
  path: string,
  warnings: Set<string>,
): MeshData | undefined {
  const vertices = primitive.getAttribute('POSITION')?.getCount() ?? 0;
  if (vertices === 0) return undefined;
  const { topology, indices } = indicesOf(primitive, vertices, path);
  if (indices.length === 0) return undefined;
  const kept = compactVertices(indices, vertices);

  const read = (semantic: string, width: number, owner: Primitive | PrimitiveTarget = primitive) => {
    const accessor = owner.getAttribute(semantic);
    if (!accessor) return undefined;
    const subject = `${owner === primitive ? '' : 'a morph target for '}${semantic} of ${path}`;
    const count = accessor.getCount();
    if (count < vertices) throw badModel(`${subject} has ${count} elements for ${vertices} vertices`);
    const values = floatsOf(accessor, width, subject, kept);
    return semantic === 'POSITION' ? checkFinite(values, subject) : zeroNonFinite(values);
  };

  const sets = [];
  for (let set = 0; ; set++) {
    const [joints, weights] = [read(`JOINTS_${set}`, 4), read(`WEIGHTS_${set}`, 4)];
    if (!joints || !weights) break;
    sets.push({ joints, weights });
  }
  const { dropped = 0, ...influences } = sets.length > 0 ? joinInfluences(sets) : {};
  if (dropped > 0) {
    const lost = `up to ${Math.ceil(dropped * 100)}% of a vertex's weight`;
    warnings.add(`${path} has vertices with over ${MAX_INFLUENCES} joints, and the weakest are left out: ${lost}`);
  }
  const colors = primitive.getAttribute('COLOR_0');
  // Some exporters leave the flag out.
  if (colors && colors.getComponentSize() < 4) colors.setNormalized(true);
  const normals = read('NORMAL', 3);
  // Tangents are ignored if the primitive has no normals.
  const tangents = normals && read('TANGENT', 4);
  const [uvs, uvs1] = uvSets.map((set) => read(`TEXCOORD_${set}`, 2));
  const morphTargets = primitive.listTargets().map((target) => ({
    positions: read('POSITION', 3, target),
    normals: normals && read('NORMAL', 3, target),
    tangents: tangents && read('TANGENT', 3, target),
  }));
  return {
    topology,
    indices,
    positions: read('POSITION', 3) as Float32Array,
    normals,
    tangents,
    uvs,
    uvs1,
    colors: read('COLOR_0', colors?.getElementSize() === 3 ? 3 : 4),
    ...influences,
    morphTargets: morphTargets.length > 0 ? morphTargets : undefined,
  };
}

/** Undefined if the primitive draws nothing. */
export function decodePrimitive(
  primitive: Primitive,
  { uvSets, tangentSet }: VertexNeeds,
  path: string,
  take: TakeWords,
  warnings: Set<string>,
): Omit<PrimitiveData, 'material'> | undefined {
  const given = geometryOf(primitive, uvSets, path, warnings);
  if (!given) return undefined;
  const geometry = tangentSet === undefined ? given : withTangents(given, [given.uvs, given.uvs1][tangentSet]);
  const { positions, joints } = geometry;
  const stored = boundsOfPoints(positions);
  const centre = vec3Of((axis) => Math.fround(centreOf(stored)[axis]));
  const offset = !joints && Math.hypot(...centre) > FAR_RADII * radiusOf(stored) ? centre : undefined;
  for (let at = 0; offset && at < positions.length; at++) positions[at] -= offset[at % 3];
  const mesh = prepareMesh(geometry, take);
  return { mesh, vertexCount: positions.length / 3, offset, ...boundsOfPrimitive(mesh) };
}
