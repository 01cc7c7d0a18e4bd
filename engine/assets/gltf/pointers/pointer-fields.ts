// What KHR_animation_pointer can drive in each kind of object, by the end of its pointer.
import type { Camera, Material } from '@gltf-transform/core';
import type { EmissiveStrength, Light } from '@gltf-transform/extensions';
import { type ExtensionFactors, extensionFactors } from '../../../resources/materials/extension-schema.js';
import type { AnimatedValue, MaterialData } from '../../model-data.js';

export interface Field extends Omit<AnimatedValue, 'property' | 'width'> {
  /** As in the file, like its keys. */
  rest: readonly number[];
  /** The field that it makes one option with. */
  partner?: string;
}
export type Fields = Map<string, Field>;

type Range = AnimatedValue['range'];
const UNIT: Range = [0, 1];
const POSITIVE: Range = [0, Number.MAX_VALUE];
const ANY: Range = [-Number.MAX_VALUE, Number.MAX_VALUE];

type Row = [pointer: string, name: string, rest: number | readonly number[] | null, range: Range, partner?: string];

/** A field that has no value cannot be animated. */
function fieldsOf(rows: Row[]): Fields {
  const fields: Fields = new Map();
  for (const [pointer, name, given, range, partner] of rows) {
    const rest = [given ?? Number.NaN].flat();
    if (rest.every(Number.isFinite)) fields.set(pointer, { name, rest, range, partner });
  }
  return fields;
}

export const VISIBLE = 'extensions/KHR_node_visibility/visible';
const STRENGTH = 'extensions/KHR_materials_emissive_strength/emissiveStrength';

export const nodeFields = (visible: boolean) => fieldsOf([[VISIBLE, 'visible', Number(visible), UNIT]]);

export const lightFields = (light: Light) =>
  fieldsOf([
    ['color', 'color', light.getColor(), POSITIVE],
    ['intensity', 'intensity', light.getIntensity(), POSITIVE],
    ['range', 'range', light.getRange(), POSITIVE],
    ['spot/innerConeAngle', 'inner', light.getInnerConeAngle(), ANY, 'spot/outerConeAngle'],
    ['spot/outerConeAngle', 'outer', light.getOuterConeAngle(), ANY, 'spot/innerConeAngle'],
  ]);

export function cameraFields(camera: Camera): Fields {
  const type = camera.getType();
  const planes = fieldsOf([
    [`${type}/znear`, 'near', camera.getZNear(), POSITIVE],
    [`${type}/zfar`, 'far', camera.getZFar(), POSITIVE],
  ]);
  const lens =
    type === 'perspective'
      ? fieldsOf([
          ['perspective/yfov', 'yfov', camera.getYFov(), POSITIVE],
          ['perspective/aspectRatio', 'aspectRatio', camera.getAspectRatio(), POSITIVE],
        ])
      : fieldsOf([
          ['orthographic/xmag', 'xmag', camera.getXMag(), ANY],
          ['orthographic/ymag', 'ymag', camera.getYMag(), ANY],
        ]);
  return new Map([...planes, ...lens]);
}

const lobe = (field: string) => `extensions/KHR_materials_${field}`;

const [THINNEST, THICKEST] = ['Minimum', 'Maximum'].map((end) => lobe(`iridescence/iridescenceThickness${end}`));

const textureSlots = [
  ['pbrMetallicRoughness/baseColorTexture', 'baseColorMap'],
  ['pbrMetallicRoughness/metallicRoughnessTexture', 'metallicRoughnessMap'],
  ['normalTexture', 'normalMap'],
  ['occlusionTexture', 'occlusionMap'],
  ['emissiveTexture', 'emissiveMap'],
  [lobe('anisotropy/anisotropyTexture'), 'anisotropyMap'],
  [lobe('clearcoat/clearcoatTexture'), 'clearcoatMap'],
  [lobe('clearcoat/clearcoatRoughnessTexture'), 'clearcoatRoughnessMap'],
  [lobe('clearcoat/clearcoatNormalTexture'), 'clearcoatNormalMap'],
  [lobe('diffuse_transmission/diffuseTransmissionTexture'), 'diffuseTransmissionMap'],
  [lobe('diffuse_transmission/diffuseTransmissionColorTexture'), 'diffuseTransmissionColorMap'],
  [lobe('iridescence/iridescenceTexture'), 'iridescenceMap'],
  [lobe('iridescence/iridescenceThicknessTexture'), 'iridescenceThicknessMap'],
  [lobe('sheen/sheenColorTexture'), 'sheenColorMap'],
  [lobe('sheen/sheenRoughnessTexture'), 'sheenRoughnessMap'],
  [lobe('specular/specularTexture'), 'specularIntensityMap'],
  [lobe('specular/specularColorTexture'), 'specularColorMap'],
  [lobe('transmission/transmissionTexture'), 'transmissionMap'],
  [lobe('volume/thicknessTexture'), 'thicknessMap'],
] as const;

const lobeFactors: [field: string, name: keyof ExtensionFactors][] = [
  ['anisotropy/anisotropyStrength', 'anisotropy'],
  ['anisotropy/anisotropyRotation', 'anisotropyRotation'],
  ['clearcoat/clearcoatFactor', 'clearcoat'],
  ['clearcoat/clearcoatRoughnessFactor', 'clearcoatRoughness'],
  ['clearcoat/clearcoatNormalTexture/scale', 'clearcoatNormalScale'],
  ['diffuse_transmission/diffuseTransmissionFactor', 'diffuseTransmission'],
  ['diffuse_transmission/diffuseTransmissionColorFactor', 'diffuseTransmissionColor'],
  ['dispersion/dispersion', 'dispersion'],
  ['ior/ior', 'ior'],
  ['iridescence/iridescenceFactor', 'iridescence'],
  ['iridescence/iridescenceIor', 'iridescenceIor'],
  ['sheen/sheenColorFactor', 'sheenColor'],
  ['sheen/sheenRoughnessFactor', 'sheenRoughness'],
  ['specular/specularFactor', 'specularIntensity'],
  ['specular/specularColorFactor', 'specularColor'],
  ['transmission/transmissionFactor', 'transmission'],
  ['volume/thicknessFactor', 'thickness'],
  ['volume/attenuationColor', 'attenuationColor'],
  ['volume/attenuationDistance', 'attenuationDistance'],
];

export function materialFields(material: Material, { values, maps }: MaterialData): Fields {
  const strength = material.getExtension<EmissiveStrength>('KHR_materials_emissive_strength')?.getEmissiveStrength();
  const film = values.iridescenceThicknessRange;
  const fields = fieldsOf([
    ['pbrMetallicRoughness/baseColorFactor', 'baseColor', material.getBaseColorFactor(), UNIT],
    ['pbrMetallicRoughness/metallicFactor', 'metallic', material.getMetallicFactor(), UNIT],
    ['pbrMetallicRoughness/roughnessFactor', 'roughness', material.getRoughnessFactor(), UNIT],
    ['emissiveFactor', 'emissive', material.getEmissiveFactor(), POSITIVE, STRENGTH],
    [STRENGTH, 'emissiveStrength', strength ?? 1, POSITIVE, 'emissiveFactor'],
    ['alphaCutoff', 'alphaCutoff', material.getAlphaCutoff(), POSITIVE],
    ['normalTexture/scale', 'normalScale', material.getNormalScale(), ANY],
    ['occlusionTexture/strength', 'occlusionStrength', material.getOcclusionStrength(), UNIT],
    [THINNEST, 'thinnest', film?.[0] ?? null, POSITIVE, THICKEST],
    [THICKEST, 'thickest', film?.[1] ?? null, POSITIVE, THINNEST],
    ...lobeFactors.map(
      ([field, name]): Row => [
        lobe(field),
        name,
        (values as Partial<ExtensionFactors>)[name] ?? null,
        extensionFactors[name].range ?? UNIT,
      ],
    ),
  ]);
  for (const [slot, map] of textureSlots) {
    if (!maps[map]) continue;
    const { offset = [0, 0], rotation = 0, scale = [1, 1] } = maps[map];
    for (const [name, rest] of Object.entries({ offset, rotation: [rotation], scale }))
      fields.set(`${slot}/extensions/KHR_texture_transform/${name}`, { name, map, rest: Array.from(rest), range: ANY });
  }
  return fields;
}
