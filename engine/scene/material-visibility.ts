import { vec3d } from 'wgpu-matrix';
import { PosedMesh } from '../resources/meshes/mesh.js';
import { stretchOf } from '../resources/meshes/mesh-bounds.js';
import type { Group } from './group.js';
import type { ObjectTree } from './object-tree.js';
import type { SceneObject } from './scene-object.js';

/** Whether the bounding sphere of the object's mesh reaches into the frustum. */
function touches(planes: Float32Array, { mesh, material, worldMatrix: matrix }: SceneObject): boolean {
  // A pose may move its vertices anywhere.
  if (!mesh?.geometry || mesh instanceof PosedMesh) return true;
  const [x, y, z, radius] = mesh.geometry.shape.sphere;
  const centre = vec3d.transformMat4([x, y, z], matrix);
  const reach = radius * stretchOf(matrix, 0) + (material?.reach ?? 0);
  for (let at = 0; at < planes.length; at += 4)
    if (vec3d.dot(planes.subarray(at, at + 3), centre) + planes[at + 3] < -reach) return false;
  return true;
}

/** Where a material is used, as far as the app thread can tell. It orders views, so the test is conservative. */
export class MaterialVisibility {
  private readonly objects: SceneObject[] = [];
  /** The layers of the group rows with the material. Systems can move rows anywhere, so they get no frustum test. */
  private groupLayers = 0;

  constructor(tree: ObjectTree, groups: Iterable<Group>, materials: Iterable<{ index: number }>) {
    tree.update();
    for (const { index } of materials) {
      for (const object of tree.shownWith(index)) this.objects.push(object);
      for (const { rows } of groups) for (const { layers } of rows.rowsWith(index)) this.groupLayers |= layers;
    }
  }

  /** `planes` are in the world. */
  mayBeSeen(layers: number, planes: Float32Array): boolean {
    if (layers & this.groupLayers) return true;
    return this.objects.some((object) => object.layers & layers && touches(planes, object));
  }
}
