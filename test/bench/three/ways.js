// The ways in which three.js can draw the field. Each adds the objects, and returns what gives them their places.
import * as THREE from 'three/webgpu';
import { timed } from '../time-frames.js';

/** It could only be culled whole, and its bounds would have to be computed anew in every frame. */
const MOVERS = { castShadow: true, receiveShadow: true, frustumCulled: false, matrixAutoUpdate: false };

/** Returns what composes a row's matrix, straight from the columns. */
function composer({ columns: { position, rotation } }) {
  const [matrix, place, turn] = [new THREE.Matrix4(), new THREE.Vector3(), new THREE.Quaternion()];
  const scale = new THREE.Vector3(1, 1, 1);
  return (row) => matrix.compose(place.fromArray(position, row * 3), turn.fromArray(rotation, row * 4), scale);
}

/** An `InstancedMesh` for each mesh. `DynamicDrawUsage` is left off, since it uploads the matrices for every pass. */
function instanced({ scene, field, geometries, material, colors }, matrixOf = composer(field)) {
  const batches = geometries.map((geometry, kind) => {
    const rows = field.rowsOf(kind);
    const mesh = Object.assign(new THREE.InstancedMesh(geometry, material, rows.length), MOVERS);
    if (colors) for (const [at, row] of rows.entries()) mesh.setColorAt(at, colors[field.colorAt(row)]);
    scene.add(mesh);
    return { mesh, rows };
  });
  return () => {
    for (const { mesh, rows } of batches) {
      for (let at = 0; at < rows.length; at++) mesh.setMatrixAt(at, matrixOf(rows[at]));
      mesh.instanceMatrix.needsUpdate = true;
    }
  };
}

/** The same in a render bundle, which spares it the encoding of the draws. */
function bundle(stage) {
  const group = new THREE.BundleGroup();
  stage.scene.add(group);
  return instanced({ ...stage, scene: group });
}

/** One `BatchedMesh`. Unsorted and unculled, it draws the neighbours that share a mesh as instances. */
function batched({ scene, field, count, geometries, material, colors }) {
  const vertices = geometries.reduce((sum, { index }) => sum + index.count, 0);
  const mesh = new THREE.BatchedMesh(count, vertices, vertices, material);
  scene.add(Object.assign(mesh, MOVERS, { sortObjects: false, perObjectFrustumCulled: false }));
  const rows = new Uint32Array(count);
  geometries.forEach((geometry, kind) => {
    const geometryId = mesh.addGeometry(geometry);
    for (const row of field.rowsOf(kind)) {
      const id = mesh.addInstance(geometryId);
      rows[id] = row;
      if (colors) mesh.setColorAt(id, colors[field.colorAt(row)]);
    }
  });
  const matrixOf = composer(field);
  return () => {
    for (let id = 0; id < count; id++) mesh.setMatrixAt(id, matrixOf(rows[id]));
  };
}

/** An `Object3D` for each object. Their world matrices are drawn as instances, far faster than a `Mesh` each. */
function graph(stage) {
  const { position, rotation } = stage.field.columns;
  const root = new THREE.Object3D();
  const objects = Array.from({ length: stage.count }, () => new THREE.Object3D());
  for (const object of objects) root.add(object);
  stage.figures.sceneGraphMs = [];
  const place = timed(stage.figures.sceneGraphMs, () => {
    for (let row = 0; row < objects.length; row++) {
      objects[row].position.fromArray(position, row * 3);
      objects[row].quaternion.fromArray(rotation, row * 4);
    }
    root.updateMatrixWorld();
  });
  const copy = instanced(stage, (row) => objects[row].matrixWorld);
  return () => {
    place();
    copy();
  };
}

export const ways = { instanced, bundle, batched, graph };
