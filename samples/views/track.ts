// The scenery: a circuit among trees, and the karts.
import { type Engine, type ObjectValues, type Scene, type SceneObject, shapes, type Vec3, type Vec4 } from 'frameplan';

const [SEGMENTS, TREES, ROAD_WIDTH] = [160, 140, 9];

function centreAt(angle: number): [number, number] {
  const radius = 34 + 7 * Math.cos(2 * angle) + 3 * Math.sin(3 * angle);
  return [radius * Math.cos(angle), radius * Math.sin(angle)];
}

/** A place `angle` radians round the circuit and `right` metres off its centre line. Its -z points along the road. */
export function onTrack(angle: number, right: number, y = 0): { position: Vec3; rotation: Vec4 } {
  const [[x, z], [nextX, nextZ]] = [centreAt(angle), centreAt(angle + 1e-4)];
  const yaw = Math.atan2(x - nextX, z - nextZ);
  return {
    position: [x + right * Math.cos(yaw), y, z - right * Math.sin(yaw)],
    rotation: [0, Math.sin(yaw / 2), 0, Math.cos(yaw / 2)],
  };
}

export function addTrack(engine: Engine, scene: Scene): void {
  const [box, ball] = [engine.createMesh(shapes.box()), engine.createMesh(shapes.sphere({ segments: 16 }))];
  const scenery = scene.createGroup();
  const material = engine.createMaterial();
  const add = (values: ObjectValues) => scenery.spawn({ mesh: box, material, ...values });

  add({ position: [0, -0.55, 0], scale: [900, 1, 900], tint: [0.12, 0.26, 0.06] });
  for (let segment = 0; segment < SEGMENTS; segment++) {
    const angle = (segment / SEGMENTS) * 2 * Math.PI;
    add({ ...onTrack(angle, 0, -0.05), scale: [ROAD_WIDTH, 0.1, 2.4], tint: [0.09, 0.09, 0.1] });
    if (segment % 2) add({ ...onTrack(angle, 0), scale: [0.18, 0.01, 1.4], tint: [0.8, 0.8, 0.8] });
    const tint: Vec3 = segment % 2 ? [0.85, 0.85, 0.85] : [0.9, 0.55, 0.02];
    for (const right of [-ROAD_WIDTH / 2, ROAD_WIDTH / 2]) {
      const [from, to] = [-1, 1].map((side) => onTrack(angle + (side * Math.PI) / SEGMENTS, right).position);
      add({ ...onTrack(angle, right), scale: [0.6, 0.16, Math.hypot(to[0] - from[0], to[2] - from[2])], tint });
    }
  }
  for (let tree = 0; tree < TREES; tree++) {
    const [size, away] = [3 + Math.sin(tree * 7), 10 + ((tree * 0.618) % 1) * (tree % 3 ? 40 : 8)];
    const [x, , z] = onTrack((tree / TREES) * 2 * Math.PI, tree % 3 ? -away : away).position;
    add({ position: [x, 1, z], scale: [0.35, 2.2, 0.35], tint: [0.16, 0.09, 0.04] });
    const tint: Vec3 = [0.07 + 0.05 * Math.sin(tree * 3), 0.2, 0.04];
    add({ mesh: ball, position: [x, 1.4 + size * 0.65, z], scale: [size, size * 1.4, size], tint });
  }
}

/** The kart faces along -z. */
export function addKart(engine: Engine, scene: Scene, color: Vec3): SceneObject {
  const [box, ball] = [engine.createMesh(shapes.box()), engine.createMesh(shapes.sphere({ segments: 24 }))];
  const paint = engine.createMaterial({ baseColor: color, roughness: 0.35 });
  const rubber = engine.createMaterial({ baseColor: [0.02, 0.02, 0.02], roughness: 0.7 });
  const helmet = engine.createMaterial({ baseColor: [0.9, 0.9, 0.9], roughness: 0.2 });
  const parent = scene.add({});
  scene.add({ parent, mesh: box, material: paint, position: [0, 0.38, 0], scale: [1, 0.36, 2.2] });
  scene.add({ parent, mesh: box, material: paint, position: [0, 0.22, -1.25], scale: [1.6, 0.1, 0.4] });
  scene.add({ parent, mesh: box, material: paint, position: [0, 0.92, 0.95], scale: [1.5, 0.06, 0.4] });
  scene.add({ parent, mesh: ball, material: helmet, position: [0, 0.85, -0.1], scale: [0.55, 0.55, 0.55] });
  for (const side of [-1, 1]) {
    scene.add({ parent, mesh: box, material: rubber, position: [side * 0.35, 0.72, 0.95], scale: [0.06, 0.36, 0.2] });
    for (const z of [-0.65, 0.7])
      scene.add({ parent, mesh: ball, material: rubber, position: [side * 0.68, 0.33, z], scale: [0.42, 0.66, 0.66] });
  }
  return parent;
}
