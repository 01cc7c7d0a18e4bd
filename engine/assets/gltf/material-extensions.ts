// The KHR_materials extensions that add lobes: the fields of each, and the options of a material that they become.

import type { ExtensionProperty, GLTF, Material, Texture, TextureInfo } from '@gltf-transform/core';
import * as khr from '@gltf-transform/extensions';
import { vec3Of } from '../../common/bounds.js';
import type { MaterialData, TextureData } from '../model-data.js';
import { number, numbers, object, type Rule } from './json-rules.js';

export type MapSlot = [keyof MaterialData['maps'], TextureData['colorSpace'], Texture | null, TextureInfo | null];

interface Contribution {
  values: MaterialData['values'];
  maps?: MapSlot[];
}

interface Fields {
  numbers?: string[];
  vectors?: Record<string, number>;
  textures?: string[];
}

export const unit = (value: number) => Math.min(Math.max(value, 0), 1);
const positive = (value: number) => Math.max(value, 0);
const unitColor = (color: readonly number[]) => vec3Of((channel) => unit(color[channel]));

const define = <Property extends ExtensionProperty, Class extends { EXTENSION_NAME: string }>(
  extension: Class,
  fields: Fields,
  read: (property: Property) => Contribution,
) => ({
  extension,
  fields,
  readFrom(material: Material): Contribution[] {
    const property = material.getExtension<Property>(extension.EXTENSION_NAME);
    return property ? [read(property)] : [];
  },
});

const definitions = [
  define(khr.KHRMaterialsIOR, { numbers: ['ior'] }, (own: khr.IOR) => ({
    values: { ior: own.getIOR() === 0 ? 0 : Math.max(own.getIOR(), 1) },
  })),
  define(
    khr.KHRMaterialsSpecular,
    {
      numbers: ['specularFactor'],
      vectors: { specularColorFactor: 3 },
      textures: ['specularTexture', 'specularColorTexture'],
    },
    (own: khr.Specular) => ({
      values: {
        specularIntensity: unit(own.getSpecularFactor()),
        specularColor: vec3Of((channel) => positive(own.getSpecularColorFactor()[channel])),
      },
      maps: [
        ['specularIntensityMap', 'linear', own.getSpecularTexture(), own.getSpecularTextureInfo()],
        ['specularColorMap', 'srgb', own.getSpecularColorTexture(), own.getSpecularColorTextureInfo()],
      ],
    }),
  ),
  define(
    khr.KHRMaterialsClearcoat,
    {
      numbers: ['clearcoatFactor', 'clearcoatRoughnessFactor'],
      textures: ['clearcoatTexture', 'clearcoatRoughnessTexture', 'clearcoatNormalTexture'],
    },
    (own: khr.Clearcoat) => ({
      values: {
        clearcoat: unit(own.getClearcoatFactor()),
        clearcoatRoughness: unit(own.getClearcoatRoughnessFactor()),
        clearcoatNormalScale: own.getClearcoatNormalScale(),
      },
      maps: [
        ['clearcoatMap', 'linear', own.getClearcoatTexture(), own.getClearcoatTextureInfo()],
        ['clearcoatRoughnessMap', 'linear', own.getClearcoatRoughnessTexture(), own.getClearcoatRoughnessTextureInfo()],
        ['clearcoatNormalMap', 'linear', own.getClearcoatNormalTexture(), own.getClearcoatNormalTextureInfo()],
      ],
    }),
  ),
  define(
    khr.KHRMaterialsSheen,
    {
      numbers: ['sheenRoughnessFactor'],
      vectors: { sheenColorFactor: 3 },
      textures: ['sheenColorTexture', 'sheenRoughnessTexture'],
    },
    (own: khr.Sheen) => ({
      values: { sheenColor: unitColor(own.getSheenColorFactor()), sheenRoughness: unit(own.getSheenRoughnessFactor()) },
      maps: [
        ['sheenColorMap', 'srgb', own.getSheenColorTexture(), own.getSheenColorTextureInfo()],
        ['sheenRoughnessMap', 'linear', own.getSheenRoughnessTexture(), own.getSheenRoughnessTextureInfo()],
      ],
    }),
  ),
  define(
    khr.KHRMaterialsTransmission,
    { numbers: ['transmissionFactor'], textures: ['transmissionTexture'] },
    (own: khr.Transmission) => ({
      values: { transmission: unit(own.getTransmissionFactor()) },
      maps: [['transmissionMap', 'linear', own.getTransmissionTexture(), own.getTransmissionTextureInfo()]],
    }),
  ),
  define(
    khr.KHRMaterialsVolume,
    {
      numbers: ['thicknessFactor', 'attenuationDistance'],
      vectors: { attenuationColor: 3 },
      textures: ['thicknessTexture'],
    },
    (own: khr.Volume) => ({
      values: {
        thickness: positive(own.getThicknessFactor()),
        attenuationColor: unitColor(own.getAttenuationColor()),
        // glTF forbids 0, which exporters write for no absorption.
        attenuationDistance: positive(own.getAttenuationDistance()) || Number.POSITIVE_INFINITY,
      },
      maps: [['thicknessMap', 'linear', own.getThicknessTexture(), own.getThicknessTextureInfo()]],
    }),
  ),
  define(khr.KHRMaterialsDispersion, { numbers: ['dispersion'] }, (own: khr.Dispersion) => ({
    values: { dispersion: positive(own.getDispersion()) },
  })),
  define(
    khr.KHRMaterialsAnisotropy,
    { numbers: ['anisotropyStrength', 'anisotropyRotation'], textures: ['anisotropyTexture'] },
    (own: khr.Anisotropy) => ({
      values: { anisotropy: unit(own.getAnisotropyStrength()), anisotropyRotation: own.getAnisotropyRotation() },
      maps: [['anisotropyMap', 'linear', own.getAnisotropyTexture(), own.getAnisotropyTextureInfo()]],
    }),
  ),
  define(
    khr.KHRMaterialsIridescence,
    {
      numbers: ['iridescenceFactor', 'iridescenceIor', 'iridescenceThicknessMinimum', 'iridescenceThicknessMaximum'],
      textures: ['iridescenceTexture', 'iridescenceThicknessTexture'],
    },
    (own: khr.Iridescence) => ({
      values: {
        iridescence: unit(own.getIridescenceFactor()),
        iridescenceIor: Math.max(own.getIridescenceIOR(), 1),
        iridescenceThicknessRange: [
          positive(own.getIridescenceThicknessMinimum()),
          positive(own.getIridescenceThicknessMaximum()),
        ],
      },
      maps: [
        ['iridescenceMap', 'linear', own.getIridescenceTexture(), own.getIridescenceTextureInfo()],
        [
          'iridescenceThicknessMap',
          'linear',
          own.getIridescenceThicknessTexture(),
          own.getIridescenceThicknessTextureInfo(),
        ],
      ],
    }),
  ),
  define(
    khr.KHRMaterialsDiffuseTransmission,
    {
      numbers: ['diffuseTransmissionFactor'],
      vectors: { diffuseTransmissionColorFactor: 3 },
      textures: ['diffuseTransmissionTexture', 'diffuseTransmissionColorTexture'],
    },
    (own: khr.DiffuseTransmission) => ({
      values: {
        diffuseTransmission: unit(own.getDiffuseTransmissionFactor()),
        diffuseTransmissionColor: unitColor(own.getDiffuseTransmissionColorFactor()),
      },
      maps: [
        [
          'diffuseTransmissionMap',
          'linear',
          own.getDiffuseTransmissionTexture(),
          own.getDiffuseTransmissionTextureInfo(),
        ],
        [
          'diffuseTransmissionColorMap',
          'srgb',
          own.getDiffuseTransmissionColorTexture(),
          own.getDiffuseTransmissionColorTextureInfo(),
        ],
      ],
    }),
  ),
  // KHR_materials_specular gives this conversion, which loses nothing. It replaces the file's fallback.
  define(
    khr.KHRMaterialsPBRSpecularGlossiness,
    {
      numbers: ['glossinessFactor'],
      vectors: { diffuseFactor: 4, specularFactor: 3 },
      textures: ['diffuseTexture', 'specularGlossinessTexture'],
    },
    (own: khr.PBRSpecularGlossiness) => ({
      values: {
        baseColor: unitColor(own.getDiffuseFactor()),
        opacity: unit(own.getDiffuseFactor()[3]),
        roughness: 1 - unit(own.getGlossinessFactor()),
        metallic: 0,
        ior: 0,
        specularColor: unitColor(own.getSpecularFactor()),
      },
      maps: [
        ['baseColorMap', 'srgb', own.getDiffuseTexture(), own.getDiffuseTextureInfo()],
        ['metallicRoughnessMap', 'linear', null, null],
        ['specularColorMap', 'srgb', own.getSpecularGlossinessTexture(), own.getSpecularGlossinessTextureInfo()],
        ['glossinessMap', 'srgb', own.getSpecularGlossinessTexture(), own.getSpecularGlossinessTextureInfo()],
      ],
    }),
  ),
];

export const materialExtensions = definitions.map(({ extension }) => extension);

/** What the material's extensions give it. Each replaces what comes before it. */
export const contributionsTo = (material: Material): Contribution[] =>
  definitions.flatMap(({ readFrom }) => readFrom(material));

/** By the extensions' names. `map` is the rule for a reference to a texture. */
export function materialExtensionRules(map: Rule): Record<string, Rule> {
  const ruleOf = ({ numbers: scalars = [], vectors = {}, textures = [] }: Fields) =>
    object(
      {},
      Object.fromEntries([
        ...scalars.map((name) => [name, number]),
        ...Object.entries(vectors).map(([name, width]) => [name, numbers(width)]),
        ...textures.map((name) => [name, map]),
      ]),
    );
  return Object.fromEntries(definitions.map(({ extension, fields }) => [extension.EXTENSION_NAME, ruleOf(fields)]));
}

type TextureHolder = Record<string, GLTF.ITextureInfo | undefined>;

/** Where the extensions in a material's JSON may refer to textures. */
export const extensionTexturesOf = ({ extensions }: GLTF.IMaterial): [holder: TextureHolder, slot: string][] =>
  definitions.flatMap(({ extension, fields: { textures = [] } }) => {
    const holder = extensions?.[extension.EXTENSION_NAME] as TextureHolder | undefined;
    return holder ? textures.map((slot): [TextureHolder, string] => [holder, slot]) : [];
  });
