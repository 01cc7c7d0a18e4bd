import type { Mixer } from '../animation/mixer.js';
import { sampleProperties } from '../animation/property-clips.js';
import type { Vec3 } from '../common/values.js';
import type { MaterialOptions } from '../resources/materials/material-options.js';
import type { Material } from '../resources/materials/materials.js';
import type { Light, LightValues } from '../scene/light.js';
import type { SceneObject } from '../scene/scene-object.js';
import { coneOf, degrees } from './angles.js';
import type { AnimatedObject, CameraData, PropertyAnimation } from './model-data.js';

/** Makes the materials that one instance animates. */
export interface MaterialCopier {
  optionsOf(material: number): MaterialOptions;
  copyMaterial(material: number): Material;
  releaseCopy(copy: Material): void;
}

/** An object's animated values by name, as in glTF. Those of a map's transform are in an object under the map's name. */
type Values = Record<string, number | number[] | object>;

function valuesOf({ values }: AnimatedObject, sampled: Float32Array): Values {
  const named: Values = {};
  for (const { name, map, range, property, width } of values) {
    // Splines overshoot, and additive clips add up.
    const numbers = Array.from(sampled.subarray(property * 4, property * 4 + width), (value) =>
      Math.min(Math.max(value || 0, range[0]), range[1]),
    );
    const value = width === 1 ? numbers[0] : numbers;
    if (map) named[map] = { ...(named[map] as object), [name]: value };
    else named[name] = value;
  }
  return named;
}

function materialOptionsOf(
  { emissiveStrength, thinnest, thickest, ...values }: Values,
  { values: animated }: AnimatedObject,
  rest: MaterialOptions,
) {
  const options = values as MaterialOptions;
  const { baseColor, emissive } = values as Record<string, number[] | undefined>;
  if (baseColor) Object.assign(options, { baseColor: baseColor.slice(0, 3), opacity: baseColor[3] });
  if (emissive) Object.assign(options, { emissive: emissive.map((part) => part * Number(emissiveStrength)) });
  if (thinnest !== undefined) options.iridescenceThicknessRange = [Number(thinnest), Number(thickest)];
  for (const { map } of animated) if (map) Object.assign(options, { [map]: { ...rest[map], ...options[map] } });
  return options;
}

function lightValuesOf({ color, intensity, range, inner, outer }: Values): LightValues {
  return {
    color: color as Vec3 | undefined,
    intensity: intensity as number | undefined,
    range: range === undefined ? undefined : Math.max(Number(range), Number.EPSILON),
    cone: outer === undefined ? undefined : coneOf(Number(inner), Number(outer)),
  };
}

/** A picture's size decides its aspect, so the camera's own is not needed. */
function changeCamera(camera: CameraData, { near = camera.near, far = camera.far, yfov, ymag }: Values): void {
  Object.assign(camera, { near, far });
  if (yfov !== undefined) camera.fov = degrees(Number(yfov));
  if (ymag !== undefined) camera.height = Math.abs(Number(ymag)) * 2;
}

/** Gives one instance's nodes, lights, cameras and materials the values that its clips have for them. */
export class AnimatedProperties {
  /** The instance's own copies of the materials that are animated, by their index in the model. */
  readonly materials = new Map<number, Material>();
  private applied: Float32Array | undefined;

  constructor(
    private readonly animation: PropertyAnimation,
    private readonly copier: MaterialCopier,
    private readonly nodes: readonly SceneObject[],
    /** By node. */
    private readonly lights: ReadonlyMap<number, Light>,
    private readonly cameras: readonly CameraData[],
  ) {}

  /** Call before the instance's meshes are added. */
  copyMaterials(): void {
    for (const { kind, index } of this.animation.objects)
      if (kind === 'material') this.materials.set(index, this.copier.copyMaterial(index));
  }

  /** It sets only the objects whose values have changed. */
  apply(mixer: Mixer): void {
    const sampled = sampleProperties(this.animation.rig, mixer);
    const { applied = this.animation.rig.rest.slice(-sampled.length) } = this;
    const hasChanged = ({ property, width }: AnimatedObject['values'][number]) => {
      for (let at = property * 4; at < property * 4 + width; at++) if (sampled[at] !== applied[at]) return true;
      return false;
    };
    for (const object of this.animation.objects)
      if (object.values.some(hasChanged)) this.change(object, valuesOf(object, sampled));
    applied.set(sampled);
    this.applied = applied;
  }

  dispose(): void {
    for (const copy of this.materials.values()) this.copier.releaseCopy(copy);
  }

  private change(object: AnimatedObject, values: Values): void {
    const { kind, index } = object;
    if (kind === 'camera') changeCamera(this.cameras[index], values);
    else if (kind === 'material') {
      const material = this.materials.get(index);
      if (material && !material.isDisposed)
        material.set(materialOptionsOf(values, object, this.copier.optionsOf(index)));
    } else if (kind === 'light') {
      const light = this.lights.get(index);
      if (light && !light.isRemoved) light.set(lightValuesOf(values));
    } else if (!this.nodes[index].isRemoved) this.nodes[index].set({ visible: Number(values.visible) >= 0.5 });
  }
}
