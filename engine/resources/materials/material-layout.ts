// The records in the table of materials. passes/glsl/material-layout.glsl is generated from them.
// Shaders read every row as a Material, since one that lights a posed mesh has no binding to spare for another view.

import { extensionFactors, extensionMapNames, factorNames } from './extension-schema.js';
import { reachOf, SOLID_ALPHA } from './material-features.js';
import { baseMapNames, type MaterialValues, type TextureMap } from './material-options.js';
import { arrayOf, defineStruct, type Field, float, vector } from './std430.js';

const MAPS_PER_ROW = baseMapNames.length;
/** The rows that an extended material has besides its own: one for its factors, and the rest for their maps. */
export const EXTENSION_ROWS = 1 + Math.ceil(extensionMapNames.length / MAPS_PER_ROW);

/** The most rows that hold its surface's uniforms and textures. */
const SURFACE_ROWS = 3;

/** A float holds a version modulo this. Also in anti-aliasing.comp.glsl. */
export const VERSION_PERIOD = 2 ** 24;
/** Shaders get this in place of infinity. */
const LARGEST = 1e30;

type MapValue = Required<TextureMap> | null;

function transformRow(map: MapValue, row: 0 | 1): number[] {
  if (!map) return [1 - row, row, 0];
  const { offset, rotation, scale } = map;
  const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
  return row === 0 ? [cos * scale[0], sin * scale[1], offset[0]] : [-sin * scale[0], cos * scale[1], offset[1]];
}

const mapStruct = defineStruct<MapValue>('Map', {
  toU: vector(3, (map) => transformRow(map, 0), 'With `toV`, the rows of the UV transform, applied to (u, v, 1).'),
  slot: float((map) => map?.texture.slot ?? -1, 'Its index in bindlessTextures, or negative.'),
  toV: vector(3, (map) => transformRow(map, 1)),
  samplerAndSet: float(
    (map) => (map ? map.texture.sampler * 2 + map.uvSet : 0),
    'Twice its index in samplers, plus its UV set.',
  ),
});

export interface MaterialSource {
  values: MaterialValues;
  /** The version at which one of its maps was last updated, or 0. */
  updatedAt: number;
  alphaSlots: readonly [premultiplied: number, shares: number];
  /** Empty unless it is extended. */
  extensionRows: readonly number[];
  surfaceRows: readonly number[];
}

const baseMapsOf = (values: MaterialValues) =>
  baseMapNames.map((name) => (name === 'metallicRoughnessMap' && values.glossinessMap) || values[name]);

export const materialStruct = defineStruct<MaterialSource>('Material', {
  baseColor: vector(3, ({ values }) => values.baseColor),
  roughness: float(({ values }) => values.roughness),
  emissive: vector(3, ({ values }) => values.emissive),
  metallic: float(({ values }) => values.metallic),
  page: float(({ values }) => values.texture?.slot ?? -1, "Its atlas page's index in bindlessTextures, or negative."),
  opacity: float(({ values }) => values.opacity),
  alphaCutoff: float(({ values }) => (values.alphaMode === 'blend' ? SOLID_ALPHA : values.alphaCutoff)),
  unlit: float(({ values }) => Number(values.unlit)),
  normalScale: float(({ values }) => values.normalScale),
  occlusionStrength: float(({ values }) => values.occlusionStrength),
  updatedAt: float(
    ({ updatedAt }) => (updatedAt === 0 ? -1 : updatedAt % VERSION_PERIOD),
    'The version at which one of its maps was last updated, or negative.',
  ),
  additive: float(({ values }) => Number(values.alphaMode === 'additive')),
  maps: arrayOf(mapStruct, baseMapNames.length, ({ values }) => baseMapsOf(values)),
  premultipliedSlot: float(
    ({ alphaSlots }) => alphaSlots[0],
    "With `sharesSlot`, where its base colour's images from alpha-images.ts are in bindlessTextures, or negative.",
  ),
  sharesSlot: float(({ alphaSlots }) => alphaSlots[1]),
  hasGlossiness: float(
    ({ values }) => Number(values.glossinessMap !== null),
    'Whether a glossiness map has the place of the metallic-roughness one.',
  ),
  extensionRow: float(({ extensionRows }) => extensionRows[0] ?? -1, 'The row of its Extension, or negative.'),
  surfaceRows: vector(
    SURFACE_ROWS,
    ({ surfaceRows }) => Array.from({ length: SURFACE_ROWS }, (_, at) => surfaceRows[at] ?? 0),
    'The rows of surface-layout.ts.',
  ),
  maxDisplacement: float(({ values }) => reachOf(values)),
});
export const MATERIAL_WORDS = materialStruct.words;

const factorFields = factorNames.map((name): [string, Field<MaterialSource>] => {
  const { initial } = extensionFactors[name];
  const numbersOf = ({ values }: MaterialSource) => [values[name]].flat().map((each) => Math.min(each, LARGEST));
  return [name, vector(typeof initial === 'number' ? 1 : initial.length, numbersOf)];
});

const extensionStruct = defineStruct<MaterialSource>('Extension', {
  ...Object.fromEntries(factorFields),
  mapRows: vector(
    EXTENSION_ROWS - 1,
    ({ extensionRows }) => extensionRows.slice(1),
    'The rows whose `maps` are its own.',
  ),
});

const rowMaps = arrayOf(mapStruct, MAPS_PER_ROW, (maps: MapValue[]) => maps);

/** The records of `source.extensionRows`. */
export function packExtension(source: MaterialSource): number[][] {
  const maps = extensionMapNames.map((name) => source.values[name]);
  return source.extensionRows.map((_, at) => {
    const words = new Array<number>(MATERIAL_WORDS).fill(0);
    if (at === 0) extensionStruct.write(words, 0, source);
    else rowMaps.write(words, materialStruct.offsetOf('maps'), maps.slice((at - 1) * MAPS_PER_ROW));
    return words;
  });
}

const indicesOf = (names: readonly string[]) =>
  names.map((name, index) => `const int k${name[0].toUpperCase()}${name.slice(1)} = ${index};`).join('\n');

/** The text of material-layout.glsl. */
export const layoutAsGlsl = (): string =>
  `${[
    '// Generated from resources/materials/material-layout.ts, by `npx vitest run test/scene/material-layout.test.js -u`.',
    ...[mapStruct, materialStruct, extensionStruct].map(({ glsl }) => glsl),
    `Extension extensionIn(Material row) {\n  return ${extensionStruct.constructorFrom(materialStruct.wordsOf('row'))};\n}`,
    indicesOf(baseMapNames),
    indicesOf(extensionMapNames),
    `const int kExtensionMaps = ${extensionMapNames.length}, kMapsPerRow = ${MAPS_PER_ROW};`,
  ].join('\n\n')}\n`;
