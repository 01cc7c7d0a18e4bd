import type { PrimitiveData } from '../../animation/skeleton-data.js';
import { generateLods } from '../../resources/meshes/generate-lods.js';
import { createSlabs } from '../../resources/meshes/shared-words.js';
import { loadSimplifier } from '../../resources/meshes/simplifier.js';
import { bytesOfMesh, type ModelData } from '../model-data.js';
import { modelLimits } from './refusals.js';

/** How many an instance of the model draws, at most. */
export function trianglesOf({ nodes, primitives }: Pick<ModelData, 'nodes' | 'primitives'>): number {
  let indices = 0;
  for (const node of nodes)
    for (const primitive of node.primitives)
      indices += primitives[primitive].mesh.indices.length * (node.copies?.length ?? 1);
  return indices / 3;
}

/** Gives dense primitives levels of detail, in the room that the model's meshes leave under their limit. */
export async function addLods(primitives: PrimitiveData[], checkWanted: () => void): Promise<void> {
  await loadSimplifier();
  const take = createSlabs();
  let room = primitives.reduce<number>((left, { mesh }) => left - bytesOfMesh(mesh), modelLimits.meshBytes[0]);
  for (const primitive of primitives) {
    checkWanted();
    const lods = generateLods(primitive.mesh, take);
    if (!lods || lods.indices.byteLength > room) continue;
    room -= lods.indices.byteLength;
    primitive.mesh = { ...primitive.mesh, lods };
  }
}
