import type { GLTF } from '@gltf-transform/core';
import { checkImageBasedLights } from './image-based-light.js';
import {
  dictionary,
  flag,
  indexInto,
  list,
  number,
  numbers,
  object,
  oneOf,
  type Rule,
  text,
  whole,
} from './json-rules.js';
import { materialExtensionRules } from './material-extensions.js';
import { quoted } from './refusals.js';

type Reference = (name: keyof GLTF.IGLTF) => Rule;

const name = text;
const extensions = (known: Record<string, Rule>) => ({ extensions: object({}, known) });

function binaryRules(to: Reference): Record<string, Rule> {
  const range = { buffer: to('buffers'), byteLength: whole() };
  const meshopt = object(
    { ...range, count: whole(), byteStride: whole(1), mode: oneOf('ATTRIBUTES', 'TRIANGLES', 'INDICES') },
    { byteOffset: whole(), filter: oneOf('NONE', 'OCTAHEDRAL', 'QUATERNION', 'EXPONENTIAL', 'COLOR') },
  );
  const sparse = object({
    count: whole(),
    indices: object({ bufferView: to('bufferViews'), componentType: oneOf(5121, 5123, 5125) }, { byteOffset: whole() }),
    values: object({ bufferView: to('bufferViews') }, { byteOffset: whole() }),
  });
  const accessor = object(
    {
      count: whole(),
      componentType: oneOf(5120, 5121, 5122, 5123, 5125, 5126),
      type: oneOf('SCALAR', 'VEC2', 'VEC3', 'VEC4', 'MAT2', 'MAT3', 'MAT4'),
    },
    { bufferView: to('bufferViews'), byteOffset: whole(), normalized: flag, sparse },
  );
  return {
    buffers: list(object({ byteLength: whole() }, { uri: text })),
    bufferViews: list(
      object(range, {
        byteOffset: whole(),
        byteStride: whole(),
        ...extensions({ EXT_meshopt_compression: meshopt, KHR_meshopt_compression: meshopt }),
      }),
    ),
    accessors: list(accessor),
  };
}

function materialRules(to: Reference): Record<string, Rule> {
  const transform = object({}, { offset: numbers(2), rotation: number, scale: numbers(2), texCoord: whole() });
  const map = object(
    { index: to('textures') },
    { texCoord: whole(), scale: number, strength: number, ...extensions({ KHR_texture_transform: transform }) },
  );
  const factors = { baseColorFactor: numbers(4), metallicFactor: number, roughnessFactor: number };
  const material = {
    pbrMetallicRoughness: object({}, { ...factors, baseColorTexture: map, metallicRoughnessTexture: map }),
    normalTexture: map,
    occlusionTexture: map,
    emissiveTexture: map,
    emissiveFactor: numbers(3),
    alphaMode: oneOf('OPAQUE', 'MASK', 'BLEND'),
    alphaCutoff: number,
    doubleSided: flag,
    ...extensions({
      KHR_materials_emissive_strength: object({}, { emissiveStrength: number }),
      ...materialExtensionRules(map),
    }),
  };
  const source = to('images');
  return {
    images: list(object({}, { uri: text, bufferView: to('bufferViews'), mimeType: text })),
    samplers: list(object({}, { magFilter: whole(), minFilter: whole(), wrapS: whole(), wrapT: whole() })),
    textures: list(
      object(
        {},
        {
          source,
          sampler: to('samplers'),
          ...extensions({
            EXT_texture_webp: object({ source }),
            EXT_texture_avif: object({ source }),
            KHR_texture_basisu: object({ source }),
          }),
        },
      ),
    ),
    materials: list(object({}, material)),
  };
}

function sceneRules(to: Reference, lights: unknown, variants: unknown): Record<string, Rule> {
  const attributes = dictionary(to('accessors'));
  const draco = object({ bufferView: to('bufferViews'), attributes: dictionary(whole()) });
  const mapping = object({ material: to('materials'), variants: list(indexInto('variants', variants)) });
  const primitiveFields = object(
    { attributes },
    {
      indices: to('accessors'),
      material: to('materials'),
      mode: oneOf(0, 1, 2, 3, 4, 5, 6),
      targets: list(attributes),
      ...extensions({ KHR_draco_mesh_compression: draco, KHR_materials_variants: object({ mappings: list(mapping) }) }),
    },
  );
  const primitive: Rule = (value, path) => {
    primitiveFields(value, path);
    const own = value as GLTF.IMeshPrimitive;
    const packed = own.extensions?.KHR_draco_mesh_compression as { attributes: object } | undefined;
    for (const semantic in packed?.attributes)
      to('accessors')(own.attributes[semantic], `${path}.attributes[${quoted(semantic)}]`);
  };
  const node = {
    name,
    children: list(to('nodes')),
    mesh: to('meshes'),
    skin: to('skins'),
    camera: to('cameras'),
    matrix: numbers(16),
    translation: numbers(3),
    rotation: numbers(4),
    scale: numbers(3),
    weights: list(number),
    ...extensions({
      KHR_lights_punctual: object({ light: indexInto('lights', lights) }),
      KHR_node_visibility: object({}, { visible: flag }),
      EXT_mesh_gpu_instancing: object({ attributes }),
    }),
  };
  const lenses = {
    perspective: object({ yfov: number, znear: number }, { zfar: number, aspectRatio: number }),
    orthographic: object({ xmag: number, ymag: number, znear: number, zfar: number }),
  };
  const camera: Rule = (value, path) => {
    object({ type: oneOf(...Object.keys(lenses)) }, { name })(value, path);
    const { type } = value as GLTF.ICamera;
    object({ [type]: lenses[type] })(value, path);
  };
  const spot = object({}, { innerConeAngle: number, outerConeAngle: number });
  const light = object(
    { type: oneOf('point', 'spot', 'directional') },
    { color: numbers(3), intensity: number, range: number, spot },
  );
  return {
    meshes: list(object({ primitives: list(primitive) }, { weights: list(number) })),
    cameras: list(camera),
    nodes: list(object({}, node)),
    skins: list(object({ joints: list(to('nodes')) }, { inverseBindMatrices: to('accessors'), skeleton: to('nodes') })),
    scenes: list(object({}, { name, nodes: list(to('nodes')) })),
    scene: to('scenes'),
    ...extensions({
      KHR_lights_punctual: object({}, { lights: list(light) }),
      KHR_materials_variants: object({}, { variants: list(object({}, { name })) }),
    }),
  };
}

function animationRule(to: Reference): Rule {
  const interpolation = oneOf('STEP', 'LINEAR', 'CUBICSPLINE');
  const samplers = list(object({ input: to('accessors'), output: to('accessors') }, { interpolation }));
  const target = object(
    { path: text },
    { node: to('nodes'), ...extensions({ KHR_animation_pointer: object({ pointer: text }) }) },
  );
  return (value, path) => {
    object({}, { name, samplers })(value, path);
    const sampler = indexInto('samplers', (value as GLTF.IAnimation).samplers);
    object({}, { channels: list(object({ sampler, target })) })(value, path);
  };
}

/** Checks only the fields that say whether the file's version and extensions are supported. */
export const checkHeader = (json: unknown) =>
  object(
    { asset: object({ version: text }, { minVersion: text }) },
    { extensionsUsed: list(text), extensionsRequired: list(text) },
  )(json, '');

/** Checks the type of every field that is read, and the range of every index. glTF-Transform trusts both. */
export function checkSchema(json: GLTF.IGLTF): void {
  const to: Reference = (list) => indexInto(list, json[list]);
  const lights = (json.extensions?.KHR_lights_punctual as { lights?: unknown } | undefined)?.lights;
  const variants = (json.extensions?.KHR_materials_variants as { variants?: unknown } | undefined)?.variants;
  const rules = { ...binaryRules(to), ...materialRules(to), ...sceneRules(to, lights, variants) };
  object({}, { ...rules, animations: list(animationRule(to)) })(json, '');
  checkImageBasedLights(json);
}
