import { type Material, TextureInfo } from '@gltf-transform/core';
import type { EmissiveStrength, Transform } from '@gltf-transform/extensions';
import { vec3Of } from '../../common/bounds.js';
import type { MaterialData, TextureData } from '../model-data.js';
import type { ImageUse } from './images.js';
import { contributionsTo, type MapSlot, unit } from './material-extensions.js';

const { WrapMode, MagFilter, MinFilter } = TextureInfo;
const wrapOf = (mode: number) =>
  mode === WrapMode.CLAMP_TO_EDGE ? 'clamp' : mode === WrapMode.MIRRORED_REPEAT ? 'mirror' : 'repeat';
const nearestFilters: unknown[] = [
  MinFilter.NEAREST,
  MinFilter.NEAREST_MIPMAP_NEAREST,
  MinFilter.NEAREST_MIPMAP_LINEAR,
];
const unmippedFilters: unknown[] = [MinFilter.NEAREST, MinFilter.LINEAR];

function valuesOf(material: Material): MaterialData['values'] {
  const [color, emissive] = [material.getBaseColorFactor(), material.getEmissiveFactor()];
  const strength = material.getExtension<EmissiveStrength>('KHR_materials_emissive_strength')?.getEmissiveStrength();
  return {
    baseColor: vec3Of((channel) => unit(color[channel])),
    opacity: unit(color[3]),
    roughness: unit(material.getRoughnessFactor()),
    metallic: unit(material.getMetallicFactor()),
    emissive: vec3Of((channel) => Math.max(0, emissive[channel] * (strength ?? 1))),
    unlit: material.getExtension('KHR_materials_unlit') !== null,
    doubleSided: material.getDoubleSided(),
    alphaMode: ({ OPAQUE: 'opaque', MASK: 'mask', BLEND: 'blend' } as const)[material.getAlphaMode()],
    alphaCutoff: Math.max(0, material.getAlphaCutoff()),
    normalScale: material.getNormalScale(),
    occlusionStrength: unit(material.getOcclusionStrength()),
    ...Object.fromEntries(contributionsTo(material).flatMap(({ values }) => Object.entries(values))),
  };
}

function mapsOf(material: Material) {
  const slots: MapSlot[] = [
    ['baseColorMap', 'srgb', material.getBaseColorTexture(), material.getBaseColorTextureInfo()],
    [
      'metallicRoughnessMap',
      'linear',
      material.getMetallicRoughnessTexture(),
      material.getMetallicRoughnessTextureInfo(),
    ],
    ['normalMap', 'linear', material.getNormalTexture(), material.getNormalTextureInfo()],
    ['emissiveMap', 'srgb', material.getEmissiveTexture(), material.getEmissiveTextureInfo()],
    ['occlusionMap', 'linear', material.getOcclusionTexture(), material.getOcclusionTextureInfo()],
    ...contributionsTo(material).flatMap(({ maps = [] }) => maps),
  ];
  const lastOfEach = new Map(slots.map((slot) => [slot[0], slot]));
  return [...lastOfEach.values()].flatMap(([name, colorSpace, source, info]) => {
    if (!source || !info) return [];
    const transform = info.getExtension<Transform>('KHR_texture_transform');
    return { name, colorSpace, source, info, transform, set: transform?.getTexCoord() ?? info.getTexCoord() };
  });
}

/** Gathers the materials that a scene uses, with their textures and images, each once. */
export class MaterialTable {
  readonly materials: MaterialData[] = [];
  readonly textures: TextureData[] = [];
  readonly images: ImageUse[] = [];
  private readonly known = new Map<Material, { index: number; uvSets: number[] }>();
  private readonly indices = new Map<string, number>();

  constructor(private readonly warnings: Set<string>) {}

  /** `uvSets` are the glTF UV sets that become the mesh's `uvs` and `uvs1`. */
  add(material: Material): { index: number; uvSets: number[] } {
    const known = this.known.get(material);
    if (known) return known;
    const used = mapsOf(material);
    const uvSets = [...new Set(used.map(({ set }) => set))];
    // Its direction follows the UVs, even with no map.
    if (uvSets.length === 0 && material.getExtension('KHR_materials_anisotropy')) uvSets.push(0);
    if (uvSets.splice(2).length > 0) this.warnings.add('a material reads more than two UV sets, and gets two');

    const maps: MaterialData['maps'] = {};
    for (const { name, colorSpace, source, info, transform, set } of used) {
      maps[name] = {
        texture: this.addTexture({ source, colorSpace }, info),
        uvSet: set === uvSets[1] ? 1 : 0,
        ...(transform && {
          offset: transform.getOffset(),
          rotation: transform.getRotation(),
          scale: transform.getScale(),
        }),
      };
    }
    const entry = { index: this.materials.push({ values: valuesOf(material), maps }) - 1, uvSets };
    this.known.set(material, entry);
    return entry;
  }

  private addTexture(use: ImageUse, info: TextureInfo): number {
    const texture: TextureData = {
      image: this.intern(this.images, `${use.source.getName()} ${use.colorSpace}`, use),
      colorSpace: use.colorSpace,
      wrapU: wrapOf(info.getWrapS()),
      wrapV: wrapOf(info.getWrapT()),
      magFilter: info.getMagFilter() === MagFilter.NEAREST ? 'nearest' : 'linear',
      minFilter: nearestFilters.includes(info.getMinFilter()) ? 'nearest' : 'linear',
      mipmaps: !unmippedFilters.includes(info.getMinFilter()),
    };
    return this.intern(this.textures, JSON.stringify(texture), texture);
  }

  private intern<Item>(items: Item[], key: string, item: Item): number {
    const index = this.indices.get(key) ?? items.push(item) - 1;
    this.indices.set(key, index);
    return index;
  }
}
