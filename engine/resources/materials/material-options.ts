import { FrameplanError, shown } from '../../common/errors.js';
import { checkKeys } from '../../common/options.js';
import {
  checkAmounts,
  checkChoice,
  checkNumbers,
  checkOwner,
  toVec2,
  type Vec2,
  type Vec2Like,
  type Vec3,
  type Vec3Like,
} from '../../common/values.js';
import { AtlasPage } from '../textures/atlas.js';
import { Texture } from '../textures/texture.js';
import {
  type ExtensionFactors,
  type ExtensionMapName,
  extensionFactors,
  extensionMapNames,
  factorNames,
} from './extension-schema.js';
import type { Surface } from './surface.js';
import { allTexturesOf, allUniformsOf, mergeSurfaceValues, type SurfaceValues } from './surface-values.js';

/** A texture and its UV transform: scale, then rotation, then offset, as in KHR_texture_transform. */
export interface TextureMap {
  texture: Texture;
  /** 0 for `uvs`, the default, or 1 for `uvs1`. */
  uvSet?: 0 | 1;
  offset?: Vec2Like;
  /** In radians. */
  rotation?: number;
  scale?: Vec2Like;
}

export type ExtensionFactorOptions = {
  [Name in keyof ExtensionFactors]: ExtensionFactors[Name] extends number ? number : ArrayLike<number>;
};

/**
 * glTF's metallic-roughness model and its extensions. Colours are linear. A material keeps its old map until a new one
 * is uploaded.
 */
export interface MaterialOptions
  extends Partial<ExtensionFactorOptions & Record<ExtensionMapName, Texture | TextureMap | null>> {
  baseColor?: Vec3Like;
  /** Multiplies the alpha of the vertices and of `baseColorMap`. An `opaque` material ignores it. */
  opacity?: number;
  roughness?: number;
  metallic?: number;
  /** In nits. */
  emissive?: Vec3Like;
  /** Shows the base colour as it is, whatever the lights and the exposure. */
  unlit?: boolean;
  doubleSided?: boolean;
  /**
   * `mask` discards fragments whose opacity is below `alphaCutoff`. `blend` uses alpha blending. `additive` adds its
   * light times its opacity, hides nothing and casts no shadow.
   */
  alphaMode?: 'opaque' | 'mask' | 'blend' | 'additive';
  /** 0.5 by default. A blended material casts a shadow where it is at least this opaque. */
  alphaCutoff?: number;
  normalScale?: number;
  occlusionStrength?: number;
  baseColorMap?: Texture | TextureMap | null;
  /** Roughness in green and metallic in blue. */
  metallicRoughnessMap?: Texture | TextureMap | null;
  /** Its alpha multiplies one minus `roughness`. It takes the place of `metallicRoughnessMap`. */
  glossinessMap?: Texture | TextureMap | null;
  /** In tangent space, with green towards the top of the image. */
  normalMap?: Texture | TextureMap | null;
  /** Ambient occlusion, in the red channel. It dims the environment's light. */
  occlusionMap?: Texture | TextureMap | null;
  emissiveMap?: Texture | TextureMap | null;
  /** A page of an atlas, which multiplies both the base colour and the emission. */
  texture?: AtlasPage | null;
  surface?: Surface | null;
  /**
   * Values for the uniforms that its surface declares, by name. Those that are left out stay as they are. A matrix goes
   * by columns, and an array takes all its numbers in one list.
   */
  uniforms?: Readonly<Record<string, number | boolean | ArrayLike<number> | undefined>>;
  /** The same for the surface's `sampler2D`s. One that has no texture is white. */
  textures?: Readonly<Record<string, Texture | null | undefined>>;
  /** In metres, and 1 by default. The surface's `displaceVertex` moves a vertex no farther, and culling allows for it. */
  maxDisplacement?: number;
}

/** Those in `Material.maps`. */
export const baseMapNames = [
  'baseColorMap',
  'metallicRoughnessMap',
  'normalMap',
  'occlusionMap',
  'emissiveMap',
] as const;
export const mapNames = [...baseMapNames, 'glossinessMap', ...extensionMapNames] as const;
export type MapName = (typeof mapNames)[number];

export type MapValues = Required<TextureMap> & { offset: Vec2; scale: Vec2 };

/** Every option of a material. */
export type MaterialValues = Required<
  Omit<MaterialOptions, MapName | 'baseColor' | 'emissive' | keyof ExtensionFactors | keyof SurfaceValues>
> &
  SurfaceValues &
  Record<'baseColor' | 'emissive', Vec3> &
  ExtensionFactors &
  Record<MapName, MapValues | null>;

const initialFactors = Object.fromEntries(factorNames.map((name) => [name, extensionFactors[name].initial]));

export const defaultValues: MaterialValues = {
  baseColor: [1, 1, 1],
  opacity: 1,
  roughness: 1,
  metallic: 0,
  emissive: [0, 0, 0],
  unlit: false,
  doubleSided: false,
  alphaMode: 'opaque',
  alphaCutoff: 0.5,
  normalScale: 1,
  occlusionStrength: 1,
  ...(initialFactors as Pick<MaterialValues, keyof ExtensionFactors>),
  ...(Object.fromEntries(mapNames.map((name) => [name, null])) as Record<MapName, null>),
  texture: null,
  surface: null,
  uniforms: {},
  textures: {},
  maxDisplacement: 1,
};

/** These have no upper limit, as in glTF. The other amounts are at most 1. */
const unboundedNames: readonly (keyof MaterialValues)[] = ['emissive', 'alphaCutoff'];
/** In metres. Bounds are floats, and their squares must stay finite. */
const FARTHEST_DISPLACEMENT = 1e6;
const mapKeys = { texture: 0, uvSet: 0, offset: 0, rotation: 0, scale: 0 };

function resolveMap(name: string, given: Texture | TextureMap, owner: unknown): MapValues {
  const map: TextureMap = given instanceof Texture ? { texture: given } : given;
  if (!(map.texture instanceof Texture))
    throw new FrameplanError('BAD_ARGUMENT', `${name} must be a texture from createTexture(), or { texture }`);
  checkKeys(name, map, mapKeys);
  const { texture, uvSet = 0, offset = [0, 0], rotation = 0, scale = [1, 1] } = map;
  checkOwner(`texture of ${name}`, texture, owner);
  texture.checkFilterable(name);
  checkChoice(`${name}.uvSet`, uvSet, [0, 1]);
  checkNumbers(`${name}.offset`, offset, 2);
  checkNumbers(`${name}.rotation`, rotation, 1);
  checkNumbers(`${name}.scale`, scale, 2);
  return { texture, uvSet, offset: toVec2(offset), rotation, scale: toVec2(scale) };
}

function checkPage(page: AtlasPage, owner: unknown): void {
  if (!(page instanceof AtlasPage))
    throw new FrameplanError('BAD_ARGUMENT', 'texture takes a page of an atlas; a texture goes in baseColorMap');
  if (page.isDisposed)
    throw new FrameplanError('STALE_HANDLE', 'the atlas page was recycled, or its atlas was disposed of');
  checkOwner('atlas page', page, owner);
}

const isFactorName = (name: string): name is keyof ExtensionFactors => name in extensionFactors;

function checkFactor(name: keyof ExtensionFactors, value: unknown): void {
  const { initial, range: [least, most] = [0, 1], special } = extensionFactors[name];
  if (value === special) return;
  const width = typeof initial === 'number' ? 1 : initial.length;
  if (least === 0) checkAmounts(name, value, width, most);
  else checkNumbers(name, value, width);
  if (typeof value === 'number' && value < least)
    throw new FrameplanError('BAD_ARGUMENT', `${name} must be at least ${least}, but is ${shown(value)}`);
}

function resolveValue(name: keyof MaterialValues, value: unknown, owner: unknown): unknown {
  const standard = defaultValues[name];
  if (standard === null && value === null) return null;
  if (name === 'texture') checkPage(value as AtlasPage, owner);
  else if (name === 'surface') checkOwner('surface', value as Surface, owner);
  else if (name === 'alphaMode') checkChoice(name, value, ['opaque', 'mask', 'blend', 'additive']);
  else if (standard === null) return resolveMap(name, value as TextureMap, owner);
  else if (typeof standard === 'boolean') checkChoice(name, value, [true, false]);
  else if (isFactorName(name)) checkFactor(name, value);
  else if (name === 'maxDisplacement') checkAmounts(name, value, 1, FARTHEST_DISPLACEMENT);
  else if (name === 'normalScale') checkNumbers(name, value, 1);
  else checkAmounts(name, value, Array.isArray(standard) ? 3 : 1, unboundedNames.includes(name) ? undefined : 1);
  return Array.isArray(standard) ? Array.from(value as Vec3) : value;
}

function copyOf(value: unknown): unknown {
  if (Array.isArray(value)) return [...value];
  const map = value as MapValues | null;
  return map?.texture instanceof Texture ? { ...map, offset: toVec2(map.offset), scale: toVec2(map.scale) } : value;
}

/** The copy shares only its textures and its surface. */
export const copyValues = (values: MaterialValues): MaterialValues => ({
  ...values,
  ...Object.fromEntries(Object.entries(values).map(([name, value]) => [name, copyOf(value)])),
  uniforms: allUniformsOf(values.surface, values.uniforms),
  textures: allTexturesOf(values.surface, values.textures),
});

/** Checks and copies what is given. `owner` must have made its textures and its surface. */
export function resolveOptions(
  options: MaterialOptions,
  owner: unknown,
  before = defaultValues,
): Partial<MaterialValues> {
  checkKeys('a material', options, defaultValues);
  const { uniforms, textures, ...others } = options;
  const given = Object.entries(others).filter(([, value]) => value !== undefined);
  const values: Partial<MaterialValues> = Object.fromEntries(
    given.map(([name, value]) => [name, resolveValue(name as keyof MaterialValues, value, owner)]),
  );
  return { ...values, ...mergeSurfaceValues(before, { surface: values.surface, uniforms, textures }, owner) };
}
