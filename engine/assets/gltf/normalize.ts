import type { GLTF } from '@gltf-transform/core';
import { isSheared, placementOf } from '../../animation/placement.js';

/** A texture may have no image: Blender writes one like that when it cannot find the image file. */
function dropEmptyMaps({ textures = [], materials = [] }: GLTF.IGLTF, warnings: Set<string>): void {
  for (const texture of textures) {
    texture.source ??= (texture.extensions?.EXT_texture_webp as { source: number } | undefined)?.source;
  }
  const kept = <Info extends GLTF.ITextureInfo>(map?: Info) => {
    if (!map || textures[map.index].source !== undefined) return map;
    warnings.add(`textures[${map.index}] has no PNG, JPEG or WebP image, and is left out`);
    return undefined;
  };
  for (const material of materials) {
    const pbr = material.pbrMetallicRoughness ?? {};
    for (const slot of ['baseColorTexture', 'metallicRoughnessTexture'] as const) pbr[slot] = kept(pbr[slot]);
    for (const slot of ['normalTexture', 'occlusionTexture', 'emissiveTexture'] as const)
      material[slot] = kept(material[slot]);
  }
}

/** Rewrites valid or common glTF that glTF-Transform rejects or misreads. */
export function normalize(json: GLTF.IGLTF, warnings: Set<string>): void {
  json.asset.version = '2.0';
  json.extensionsUsed = [...(json.extensionsUsed ?? []), ...(json.extensionsRequired ?? [])];
  json.nodes ??= [];
  for (const view of json.bufferViews ?? []) if (view.byteStride === 0) view.byteStride = undefined;
  // glTF-Transform would default these to the accessor's own offset.
  for (const { sparse } of json.accessors ?? []) {
    for (const part of sparse ? [sparse.indices, sparse.values] : []) part.byteOffset ??= 0;
  }
  // glTF-Transform would give an infinite projection a default far plane.
  for (const { perspective } of json.cameras ?? []) if (perspective) perspective.zfar ??= Number.POSITIVE_INFINITY;
  // glTF-Transform's decomposition would divide by a scale of zero.
  for (const node of json.nodes) {
    if (!node.matrix) continue;
    if (isSheared(node.matrix))
      warnings.add("a node's matrix is sheared, which glTF forbids, and the shear is ignored");
    const { position, rotation, scale } = placementOf(node.matrix);
    Object.assign(node, { matrix: undefined, translation: position, rotation, scale });
  }
  dropEmptyMaps(json, warnings);
}
