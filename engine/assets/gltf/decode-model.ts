import { dirname } from 'node:path';
import { animationsOf, type ModelData } from '../model-data.js';
import { decodeClips } from './clips.js';
import { decodeEnvironment } from './image-based-light.js';
import { decodeImages } from './images.js';
import { addLods, trianglesOf } from './lods.js';
import { type Bytes, ModelFiles } from './model-files.js';
import { nodesOfScene, sceneOf } from './nodes.js';
import { PointerTargets } from './pointers/pointer-targets.js';
import { readDocument } from './read-document.js';
import { SceneDecoder } from './scene-decoder.js';

/** Its paths are absolute. */
export interface ModelRequest {
  source: string | Bytes;
  folder?: string;
  allowFolders?: readonly string[];
  scene?: string | number;
  lod?: boolean;
  fewestForLods?: number;
}

/** `checkWanted` is called between the long steps, and throws to abandon the work. */
export async function decodeModel(request: ModelRequest, checkWanted = () => {}): Promise<ModelData> {
  const { source, folder, allowFolders = [], fewestForLods = 0 } = request;
  const isPath = typeof source === 'string';
  const files = new ModelFiles(folder ?? (isPath ? dirname(source) : undefined), allowFolders);
  if (!isPath) files.count(source.length);
  const warnings = new Set<string>();
  checkWanted();
  const document = await readDocument(isPath ? await files.readPath(source, 'the file') : source, files, warnings);

  const root = document.getRoot();
  // A file that is only a mesh library has no nodes, so add one for each mesh.
  if (root.listNodes().length === 0 && root.listScenes().length === 0) {
    for (const mesh of root.listMeshes()) document.createNode(mesh.getName()).setMesh(mesh);
  }
  const scene = sceneOf(root, request.scene);
  const indices = nodesOfScene(root, scene);
  const decoded = new SceneDecoder(document, indices, warnings, checkWanted);
  const { table, materials, nodes, cameras, primitives, skins } = decoded;
  if (primitives.length === 0) warnings.add('it has nothing to draw');
  if (request.lod !== false && trianglesOf(decoded) >= fewestForLods) await addLods(primitives, checkWanted);
  const pointers = new PointerTargets(document, indices, decoded, warnings);
  const clips = decodeClips(root.listAnimations(), indices, nodes, pointers);
  const { animations, rig } = animationsOf({ nodes, skins, primitives }, clips, pointers.nodes);
  return {
    animations,
    rig,
    propertyAnimation:
      rig &&
      pointers.animationOf(
        rig,
        clips.map(({ propertyChannels }) => propertyChannels),
      ),
    images: await decodeImages(table, files, checkWanted),
    environment: await decodeEnvironment(root, scene, files, checkWanted),
    textures: table.textures,
    materials: table.materials,
    primitives,
    nodes,
    cameras,
    skins,
    scenes: root.listScenes().map((each) => each.getName()),
    variants: materials.variants.map((each) => each.getName()),
    warnings: [...warnings],
  };
}
