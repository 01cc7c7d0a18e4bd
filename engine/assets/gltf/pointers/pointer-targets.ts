import type { Document, Node } from '@gltf-transform/core';
import { KHRLightsPunctual, type Light } from '@gltf-transform/extensions';
import { buildPropertyRig, type Property, type PropertyChannel } from '../../../animation/property-clips.js';
import type { Rig } from '../../../animation/rig.js';
import type { AnimatedObject, PropertyAnimation } from '../../model-data.js';
import { quoted } from '../refusals.js';
import type { SceneDecoder } from '../scene-decoder.js';
import { cameraFields, type Field, type Fields, lightFields, materialFields, nodeFields } from './pointer-fields.js';
import { parsePointer } from './pointers.js';

interface Target extends Omit<AnimatedObject, 'values'>, Pick<Property, 'node'> {
  fields: Fields;
}

/** Finds what pointers drive in one scene, and gathers those properties, each once. */
export class PointerTargets {
  readonly properties: Property[] = [];
  private readonly objects = new Map<string, AnimatedObject>();
  /** Built when first needed. One light, camera or material of the file may be several of the model's. */
  private targets: Map<string, () => Target[]> | undefined;

  constructor(
    private readonly document: Document,
    private readonly indices: Map<Node, number>,
    private readonly scene: SceneDecoder,
    private readonly warnings: Set<string>,
  ) {}

  /** The nodes that have animated properties, or a light or a camera that has. */
  get nodes(): number[] {
    return this.properties.flatMap(({ node }) => node ?? []);
  }

  /** Undefined if no pointer drives anything. */
  animationOf(rig: Rig, clips: readonly PropertyChannel[][]): PropertyAnimation | undefined {
    if (this.objects.size === 0) return undefined;
    return { rig: buildPropertyRig(rig, this.properties, clips), objects: [...this.objects.values()] };
  }

  /** None if it points outside the scene. */
  propertiesAt(pointer: string): number[] {
    const ignore = () => {
      this.warnings.add(`the animation of ${quoted(pointer)} is not supported, and is ignored`);
      return [];
    };
    const parsed = parsePointer(pointer);
    if (!parsed) return ignore();
    this.targets ??= this.findTargets();
    return (this.targets.get(`${parsed.list} ${parsed.index}`)?.() ?? []).flatMap((target) => {
      const field = target.fields.get(parsed.field);
      if (!field) return ignore();
      const partner = field.partner && target.fields.get(field.partner);
      if (partner) this.propertyOf(target, partner);
      return this.propertyOf(target, field);
    });
  }

  private propertyOf({ kind, index, node }: Target, { name, map, range, rest }: Field): number {
    const object = this.objects.get(`${kind} ${index}`) ?? { kind, index, values: [] };
    this.objects.set(`${kind} ${index}`, object);
    const known = object.values.find((value) => value.name === name && value.map === map);
    if (known) return known.property;
    const property = this.properties.push({ node, rest }) - 1;
    object.values.push({ name, map, range, property, width: rest.length });
    if (kind === 'node') this.scene.nodes[index].visible ??= true;
    return property;
  }

  private findTargets(): Map<string, () => Target[]> {
    const { document, indices, scene } = this;
    const root = document.getRoot();
    const nodes = [...indices.keys()];
    const targets = new Map<string, () => Target[]>();
    const add = <Item>(list: string, items: Item[], find: (item: Item) => Target[]) => {
      for (const [index, item] of items.entries()) targets.set(`${list} ${index}`, () => find(item));
    };
    add('nodes', root.listNodes(), (each) => {
      const node = indices.get(each);
      if (node === undefined) return [];
      return [{ kind: 'node', index: node, node, fields: nodeFields(scene.nodes[node].visible ?? true) }];
    });
    add('lights', document.createExtension(KHRLightsPunctual).listProperties() as Light[], (light) =>
      light.listParents().flatMap((parent) => {
        const node = indices.get(parent as Node);
        return node === undefined ? [] : { kind: 'light', index: node, node, fields: lightFields(light) };
      }),
    );
    add('cameras', root.listCameras(), (camera) =>
      scene.cameras.flatMap(({ node }, index) =>
        nodes[node].getCamera() === camera ? { kind: 'camera', index, node, fields: cameraFields(camera) } : [],
      ),
    );
    add('materials', root.listMaterials(), (material) =>
      scene.materials.indicesOf(material).map((index) => {
        const fields = materialFields(material, scene.table.materials[index]);
        return { kind: 'material', index, node: undefined, fields };
      }),
    );
    return targets;
  }
}
