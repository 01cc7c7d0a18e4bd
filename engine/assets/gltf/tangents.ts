import { generateTangents } from 'mikktspace';
import type { MeshData } from '../../resources/meshes/mesh.js';
import { zeroNonFinite } from './accessors.js';

/** Past this, MikkTSpace takes many seconds and gigabytes, and the shader derives the frame. */
const MAX_TRIANGLES = 2 ** 19;
/** Its time also grows with the pairs of corners that share a position. A regular mesh has 6 a corner. */
const [PAIRS_PER_CORNER, SPARE_PAIRS] = [32, 2 ** 22];

/** It would abort on a mesh whose triangles are all degenerate, and take minutes over a very large fan. */
function suitsMikkTSpace(positions: Float32Array, corners: NonNullable<MeshData['indices']>): boolean {
  if (corners.length > MAX_TRIANGLES * 3) return false;
  // Adding 0 turns -0 into 0.
  const bits = new Uint32Array(positions.map((value) => value + 0).buffer);
  const hashes = Uint32Array.from(corners, (vertex) => {
    let hash = 0;
    for (let at = vertex * 3; at < vertex * 3 + 3; at++) {
      hash = Math.imul(hash ^ bits[at], 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    return hash;
  });
  const valences = new Uint32Array(corners.length);
  let [pairs, hasTriangle] = [0, false];
  for (const hash of hashes) pairs += 2 * valences[hash % valences.length]++ + 1;
  for (let at = 0; at < hashes.length && !hasTriangle; at += 3)
    hasTriangle = new Set(hashes.subarray(at, at + 3)).size === 3;
  return hasTriangle && pairs <= corners.length * PAIRS_PER_CORNER + SPARE_PAIRS;
}

/** The elements that `selection` lists, of the `count` in `values`. */
function gather(values: ArrayLike<number>, count: number, selection: ArrayLike<number>): Float32Array {
  const width = values.length / count;
  const gathered = new Float32Array(selection.length * width);
  for (let element = 0, to = 0; element < selection.length; element++)
    for (let part = 0; part < width; part++) gathered[to++] = values[selection[element] * width + part];
  return gathered;
}

/** MikkTSpace makes up a tangent where UVs have no area. With none, the normal map does nothing there. */
function clearUnmapped(tangents: Float32Array, uvs: Float32Array): void {
  for (let at = 0; at < uvs.length; at += 6) {
    const [u, v] = [uvs[at], uvs[at + 1]];
    if ((uvs[at + 2] - u) * (uvs[at + 5] - v) !== (uvs[at + 4] - u) * (uvs[at + 3] - v)) continue;
    for (let corner = at * 2; corner < at * 2 + 12; corner += 4) tangents.fill(0, corner, corner + 3);
  }
}

/** Makes a vertex for each distinct tangent that the corners of an old one have. `firstCorners` has a corner of each. */
function splitVertices(corners: ArrayLike<number>, count: number, tangents: Float32Array) {
  const indices = new Uint32Array(corners.length);
  const firstCorners: number[] = [];
  // The new vertices of each old one form a linked list.
  const newest = new Int32Array(count).fill(-1);
  const older: number[] = [];
  const agree = (a: number, b: number) => {
    for (let part = 0; part < 4; part++) if (tangents[a * 4 + part] !== tangents[b * 4 + part]) return false;
    return true;
  };
  for (let corner = 0; corner < corners.length; corner++) {
    let vertex = newest[corners[corner]];
    while (vertex >= 0 && !agree(corner, firstCorners[vertex])) vertex = older[vertex];
    if (vertex < 0) {
      vertex = firstCorners.push(corner) - 1;
      older.push(newest[corners[corner]]);
      newest[corners[corner]] = vertex;
    }
    indices[corner] = vertex;
  }
  return { indices, firstCorners };
}

/** The mesh with MikkTSpace tangents along `uvs`, which is what bakers make normal maps for. One with its own stays. */
export function withTangents(mesh: MeshData, uvs: Float32Array | undefined): MeshData {
  const { topology, positions, normals, indices: corners } = mesh;
  if (mesh.tangents || topology !== 'triangles' || !normals || !uvs || !corners) return mesh;
  if (!suitsMikkTSpace(positions, corners)) return mesh;
  const count = positions.length / 3;
  const unwelded = (values: Float32Array) => gather(values, count, corners);
  const cornerUvs = unwelded(uvs);
  const tangents = zeroNonFinite(generateTangents(unwelded(positions), unwelded(normals), cornerUvs));
  clearUnmapped(tangents, cornerUvs);
  // In glTF, v runs down the image.
  for (let at = 3; at < tangents.length; at += 4) tangents[at] = -tangents[at];

  const { indices, firstCorners } = splitVertices(corners, count, tangents);
  const sources = firstCorners.map((corner) => corners[corner]);
  const split = (values: ArrayLike<number> | undefined) => values && gather(values, count, sources);
  const joints = split(mesh.joints);
  return {
    topology,
    indices,
    positions: gather(positions, count, sources),
    normals: split(normals),
    tangents: gather(tangents, corners.length, firstCorners),
    uvs: split(mesh.uvs),
    uvs1: split(mesh.uvs1),
    colors: split(mesh.colors),
    joints: joints && new Uint16Array(joints),
    weights: split(mesh.weights),
    morphTargets: mesh.morphTargets?.map((each) => ({
      positions: split(each.positions),
      normals: split(each.normals),
    })),
  };
}
