import type { GLTF } from '@gltf-transform/core';
import { moveLightsToExtras } from './image-based-light.js';
import { extensionTexturesOf } from './material-extensions.js';
import { decomposeMatrices } from './node-matrices.js';
import { rewritePointers } from './pointers/pointers.js';

/** A texture may have no image: Blender writes one like that when it cannot find the image file. */
function dropEmptyMaps({ textures = [], materials = [] }: GLTF.IGLTF, warnings: Set<string>): void {
  for (const texture of textures) {
    for (const name of ['EXT_texture_webp', 'EXT_texture_avif', 'KHR_texture_basisu'])
      texture.source ??= (texture.extensions?.[name] as { source: number } | undefined)?.source;
  }
  const kept = <Info extends GLTF.ITextureInfo>(map?: Info) => {
    if (!map || textures[map.index].source !== undefined) return map;
    warnings.add(`textures[${map.index}] has no PNG, JPEG, WebP, AVIF or KTX2 image, and is left out`);
    return undefined;
  };
  for (const material of materials) {
    const pbr = material.pbrMetallicRoughness ?? {};
    for (const slot of ['baseColorTexture', 'metallicRoughnessTexture'] as const) pbr[slot] = kept(pbr[slot]);
    for (const slot of ['normalTexture', 'occlusionTexture', 'emissiveTexture'] as const)
      material[slot] = kept(material[slot]);
    for (const [holder, slot] of extensionTexturesOf(material)) holder[slot] = kept(holder[slot]);
  }
}

/** glTF-Transform knows only EXT_meshopt_compression, whose decoder also reads all that KHR_meshopt_compression adds. */
function renameMeshopt({ extensionsUsed = [], buffers = [], bufferViews = [] }: GLTF.IGLTF): void {
  if (extensionsUsed.includes('KHR_meshopt_compression')) extensionsUsed.push('EXT_meshopt_compression');
  for (const { extensions } of [...buffers, ...bufferViews])
    if (extensions?.KHR_meshopt_compression) extensions.EXT_meshopt_compression = extensions.KHR_meshopt_compression;
}

/** Rewrites valid or common glTF that glTF-Transform rejects or misreads. */
export function normalize(json: GLTF.IGLTF, warnings: Set<string>): void {
  json.asset.version = '2.0';
  json.extensionsUsed = [...(json.extensionsUsed ?? []), ...(json.extensionsRequired ?? [])];
  // They have been checked, and glTF-Transform would refuse those that are rewritten here.
  json.extensionsRequired = undefined;
  json.nodes ??= [];
  for (const view of json.bufferViews ?? []) if (view.byteStride === 0) view.byteStride = undefined;
  // glTF-Transform would default these to the accessor's own offset.
  for (const { sparse } of json.accessors ?? []) {
    for (const part of sparse ? [sparse.indices, sparse.values] : []) part.byteOffset ??= 0;
  }
  // glTF-Transform would give an infinite projection a default far plane.
  for (const { perspective } of json.cameras ?? []) if (perspective) perspective.zfar ??= Number.POSITIVE_INFINITY;
  renameMeshopt(json);
  rewritePointers(json);
  moveLightsToExtras(json);
  decomposeMatrices(json, warnings);
  dropEmptyMaps(json, warnings);
}
