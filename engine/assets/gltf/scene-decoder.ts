import type { Document, Mesh, Node, Skin } from '@gltf-transform/core';
import type { Visibility } from '@gltf-transform/extensions';
import { unitRotation } from '../../animation/placement.js';
import type { NodeData, PrimitiveData, SkinData } from '../../animation/skeleton-data.js';
import { noteSharedBytes } from '../../jobs/shared-garbage.js';
import { createSlabs } from '../../resources/meshes/shared-words.js';
import { bytesOfMesh, type CameraData } from '../model-data.js';
import { MaterialTable } from './materials.js';
import { copiesOf, decodeSkin, lensOf, lightOf } from './nodes.js';
import { decodePrimitive } from './primitives.js';
import { badModel, checkLimit } from './refusals.js';
import { PrimitiveMaterials } from './variants.js';

const indicesOf = <Item>(items: Item[]) => new Map(items.map((item, index) => [item, index]));

/** Turns the nodes of one scene into plain data, with each mesh, material and skin that they use, once. */
export class SceneDecoder {
  readonly table: MaterialTable;
  readonly materials: PrimitiveMaterials;
  readonly nodes: NodeData[];
  readonly cameras: CameraData[];
  readonly primitives: PrimitiveData[] = [];
  readonly skins: SkinData[] = [];
  private readonly decodedMeshes = new Map<Mesh, number[]>();
  private readonly decodedSkins = new Map<Skin, number>();
  /** The index of each mesh and skin in the file, for error messages. */
  private readonly places: Map<Mesh | Skin, number>;
  private readonly takeWords = createSlabs();
  private readonly totals = { objects: 0, vertices: 0, meshBytes: 0 };

  constructor(
    document: Document,
    private readonly indices: Map<Node, number>,
    private readonly warnings: Set<string>,
    private readonly checkWanted: () => void,
  ) {
    const root = document.getRoot();
    this.table = new MaterialTable(warnings);
    this.places = new Map<Mesh | Skin, number>([...indicesOf(root.listMeshes()), ...indicesOf(root.listSkins())]);
    this.materials = new PrimitiveMaterials(document, this.table, warnings);
    this.nodes = Array.from(indices.keys(), (node) => this.decodeNode(node));

    const order = indicesOf(root.listCameras());
    this.cameras = [...indices]
      .flatMap(([node, index]) => {
        const camera = node.getCamera();
        return camera ? { camera, name: camera.getName() || node.getName(), node: index } : [];
      })
      .sort((a, b) => Number(order.get(a.camera)) - Number(order.get(b.camera)))
      .map(({ camera, ...place }) => ({ ...place, ...lensOf(camera) }));
  }

  private decodeNode(node: Node): NodeData {
    const [mesh, parent, skin] = [node.getMesh(), node.getParentNode(), node.getSkin()];
    const primitives = mesh ? this.decodeMesh(mesh) : [];
    const copies = copiesOf(node);
    this.totals.objects += Math.max(1, primitives.length) * Math.max(1, copies?.length ?? 1);
    checkLimit('objects', this.totals.objects);

    const parts = primitives.map((index) => this.primitives[index]);
    const targets = parts.reduce((most, { targetBounds }) => Math.max(most, targetBounds.length), 0);
    const weights = node.getWeights().length > 0 ? node.getWeights() : (mesh?.getWeights() ?? []);
    return {
      name: node.getName(),
      parent: (parent && this.indices.get(parent)) ?? -1,
      position: node.getTranslation(),
      rotation: unitRotation(node.getRotation()),
      scale: node.getScale(),
      primitives,
      copies,
      skin: skin && parts.some(({ jointBounds }) => jointBounds.size > 0) ? this.skinFor(skin, parts) : undefined,
      weights: Array.from({ length: targets }, (_, target) => weights[target] ?? 0),
      light: lightOf(node),
      visible: node.getExtension<Visibility>('KHR_node_visibility')?.getVisible(),
    };
  }

  private decodeMesh(mesh: Mesh): number[] {
    const known = this.decodedMeshes.get(mesh);
    if (known) return known;
    const decoded = mesh.listPrimitives().flatMap((primitive, index) => {
      this.checkWanted();
      const path = `meshes[${this.places.get(mesh)}].primitives[${index}]`;
      const { material, variantMaterials, ...needs } = this.materials.add(primitive);
      const data = decodePrimitive(primitive, needs, path, this.takeWords, this.warnings);
      if (!data) {
        this.warnings.add(`${path} has too few vertices to draw, and is left out`);
        return [];
      }
      // Check again after decoding, since Draco data may be larger than the file declared.
      this.totals.vertices += data.vertexCount * (1 + data.targetBounds.length);
      checkLimit('vertices', this.totals.vertices);
      const bytes = bytesOfMesh(data.mesh);
      noteSharedBytes(bytes);
      this.totals.meshBytes += bytes;
      checkLimit('meshBytes', this.totals.meshBytes);
      return this.primitives.push({ ...data, material, variantMaterials }) - 1;
    });
    this.decodedMeshes.set(mesh, decoded);
    return decoded;
  }

  private skinFor(skin: Skin, parts: PrimitiveData[]): number {
    const path = `skins[${this.places.get(skin)}]`;
    const index = this.decodedSkins.get(skin) ?? this.skins.push(decodeSkin(skin, this.indices, path)) - 1;
    this.decodedSkins.set(skin, index);
    const count = this.skins[index].joints.length;
    const stray = parts.flatMap(({ jointBounds }) => [...jointBounds.keys()]).find((joint) => joint >= count);
    if (stray !== undefined)
      throw badModel(`a vertex has the joint ${stray}, out of range for the ${count} of ${path}`);
    return index;
  }
}
