// What glTF's KHR_materials extensions add to a material. Its options' checks and its GPU record follow from this.

import type { Vec2, Vec3 } from '../../common/values.js';

export interface ExtensionFactors {
  /** The index of refraction, from 1. 0 stands for an infinite one, with which `specularColor` is the reflectance. */
  ior: number;
  /** Scales what a non-metal reflects. */
  specularIntensity: number;
  /** Tints what a non-metal reflects head on. */
  specularColor: Vec3;
  /** A layer of varnish over all the rest. */
  clearcoat: number;
  clearcoatRoughness: number;
  clearcoatNormalScale: number;
  /** What the fibres of cloth reflect. */
  sheenColor: Vec3;
  sheenRoughness: number;
  /** The share of a non-metal's diffuse light that passes through it instead, as through glass. */
  transmission: number;
  /** In the mesh's units. 0 is a thin wall, and more is a solid that refracts. */
  thickness: number;
  /** What is left of white light after `attenuationDistance` metres in the solid. */
  attenuationColor: Vec3;
  attenuationDistance: number;
  /** 20 over the Abbe number. */
  dispersion: number;
  /** Stretches highlights along the tangent. */
  anisotropy: number;
  /** In radians, counter-clockwise from the tangent. */
  anisotropyRotation: number;
  /** A thin film, as of soap or oil. */
  iridescence: number;
  iridescenceIor: number;
  /** In nanometres, where `iridescenceThicknessMap` is 0 and 1. */
  iridescenceThicknessRange: Vec2;
  /** The share of the diffuse light that leaves on the other side, as from a leaf. */
  diffuseTransmission: number;
  diffuseTransmissionColor: Vec3;
}

export interface Factor<Value> {
  initial: Value;
  /** The default is 0 to 1. */
  range?: Vec2;
  /** A value outside the range that has a meaning too. */
  special?: number;
  /** Any value but the initial one makes the material extended. */
  enables?: true;
}

const { POSITIVE_INFINITY: infinity } = Number;

export const extensionFactors: { [Name in keyof ExtensionFactors]: Factor<ExtensionFactors[Name]> } = {
  ior: { initial: 1.5, range: [1, infinity], special: 0, enables: true },
  specularIntensity: { initial: 1, enables: true },
  specularColor: { initial: [1, 1, 1], range: [0, infinity], enables: true },
  clearcoat: { initial: 0, enables: true },
  clearcoatRoughness: { initial: 0 },
  clearcoatNormalScale: { initial: 1, range: [-infinity, infinity] },
  sheenColor: { initial: [0, 0, 0], enables: true },
  sheenRoughness: { initial: 0 },
  transmission: { initial: 0, enables: true },
  thickness: { initial: 0, range: [0, infinity] },
  attenuationColor: { initial: [1, 1, 1] },
  attenuationDistance: { initial: infinity, range: [0, infinity], special: infinity },
  dispersion: { initial: 0, range: [0, infinity] },
  anisotropy: { initial: 0, enables: true },
  anisotropyRotation: { initial: 0, range: [-infinity, infinity] },
  iridescence: { initial: 0, enables: true },
  iridescenceIor: { initial: 1.3, range: [1, infinity] },
  iridescenceThicknessRange: { initial: [100, 400], range: [0, infinity] },
  diffuseTransmission: { initial: 0, enables: true },
  diffuseTransmissionColor: { initial: [1, 1, 1] },
};
export const factorNames = Object.keys(extensionFactors) as (keyof ExtensionFactors)[];

export const extensionMapNames = [
  'specularIntensityMap',
  'specularColorMap',
  'clearcoatMap',
  'clearcoatRoughnessMap',
  'clearcoatNormalMap',
  'sheenColorMap',
  'sheenRoughnessMap',
  'transmissionMap',
  'thicknessMap',
  'anisotropyMap',
  'iridescenceMap',
  'iridescenceThicknessMap',
  'diffuseTransmissionMap',
  'diffuseTransmissionColorMap',
] as const;
export type ExtensionMapName = (typeof extensionMapNames)[number];
