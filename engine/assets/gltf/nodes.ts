import type { Camera, Node, Root, Scene, Skin } from '@gltf-transform/core';
import type { InstancedMesh, Light } from '@gltf-transform/extensions';
import { mat4 } from 'wgpu-matrix';
import { unitRotation } from '../../animation/placement.js';
import type { NodeTransform, SkinData } from '../../animation/skeleton-data.js';
import { vec3Of } from '../../common/bounds.js';
import { choose } from '../../common/choose.js';
import type { LightOptions } from '../../scene/light.js';
import { coneOf, degrees } from '../angles.js';
import type { CameraData } from '../model-data.js';
import { checkFinite, floatsOf } from './accessors.js';
import { badModel, checkLimit } from './refusals.js';

export function sceneOf(root: Root, wanted: string | number | undefined): Scene | undefined {
  const scenes = root.listScenes();
  const names = scenes.map((scene) => scene.getName());
  return wanted === undefined ? (root.getDefaultScene() ?? scenes[0]) : scenes[choose('scene', names, wanted)];
}

/** The nodes of a scene, parents first, each with its index. A file with no scene shows all of its nodes. */
export function nodesOfScene(root: Root, scene: Scene | undefined): Map<Node, number> {
  const nodes = scene?.listChildren() ?? root.listNodes().filter((node) => !node.getParentNode());
  for (const node of nodes) for (const child of node.listChildren()) nodes.push(child);
  return new Map(nodes.map((node, index) => [node, index]));
}

export function copiesOf(node: Node): NodeTransform[] | undefined {
  const instancing = node.getExtension<InstancedMesh>('EXT_mesh_gpu_instancing');
  const count = instancing?.listAttributes()[0]?.getCount();
  if (!instancing || count === undefined) return undefined;
  checkLimit('objects', count);
  const [positions, rotations, scales] = Object.entries({ TRANSLATION: 3, ROTATION: 4, SCALE: 3 }).map(
    ([name, width]) => {
      const [accessor, subject] = [instancing.getAttribute(name), `the instances' ${name}`];
      if (accessor && accessor.getCount() !== count) throw badModel(`${subject} must have ${count} elements`);
      return accessor && checkFinite(floatsOf(accessor, width, subject), subject);
    },
  );
  return Array.from({ length: count }, (_, copy) => ({
    position: vec3Of((axis) => positions?.[copy * 3 + axis] ?? 0),
    rotation: unitRotation(rotations?.subarray(copy * 4, copy * 4 + 4) ?? [0, 0, 0, 1]),
    scale: vec3Of((axis) => scales?.[copy * 3 + axis] ?? 1),
  }));
}

export function lightOf(node: Node): LightOptions | undefined {
  const light = node.getExtension<Light>('KHR_lights_punctual');
  if (!light) return undefined;
  return {
    type: light.getType(),
    color: vec3Of((channel) => Math.max(0, light.getColor()[channel])),
    intensity: Math.max(0, light.getIntensity()),
    range: Math.max(0, light.getRange() ?? 0) || undefined,
    cone: coneOf(light.getInnerConeAngle(), light.getOuterConeAngle()),
    direction: [0, 0, -1],
  };
}

export function lensOf(camera: Camera): Omit<CameraData, 'name' | 'node'> {
  const [near, far] = [camera.getZNear(), camera.getZFar()];
  if (camera.getType() === 'perspective') {
    return { fov: degrees(camera.getYFov()), aspect: camera.getAspectRatio() || undefined, near, far };
  }
  const [halfWidth, halfHeight] = [Math.abs(camera.getXMag()), Math.abs(camera.getYMag())];
  return { height: halfHeight * 2, aspect: halfWidth / halfHeight || undefined, near, far };
}

export function decodeSkin(skin: Skin, nodes: Map<Node, number>, path: string): SkinData {
  const joints = skin.listJoints().map((joint) => nodes.get(joint) ?? -1);
  if (joints.includes(-1)) throw badModel(`${path} has a joint that is not in the scene`);
  const accessor = skin.getInverseBindMatrices();
  if (!accessor) return { joints, inverseBindMatrices: Float32Array.from(joints.flatMap(() => [...mat4.identity()])) };
  const subject = `${path}.inverseBindMatrices`;
  if (accessor.getCount() < joints.length) {
    throw badModel(`${subject} has ${accessor.getCount()} matrices for ${joints.length} joints`);
  }
  return {
    joints,
    inverseBindMatrices: checkFinite(floatsOf(accessor, 16, subject, Uint32Array.from(joints.keys())), subject),
  };
}
