// What is drawn, and the two systems that move it on the workers.
import { type Engine, shapes, type Vec3 } from 'frameplan';
import type { HomingParams } from './homing.js';

export const ARENA_RADIUS = 16;
export const BEACON: Vec3 = [0, 2.6, 0];

export function buildArena(engine: Engine) {
  const scene = engine.createScene({
    sky: { zenith: [0.1, 0.14, 0.28], horizon: [0.3, 0.24, 0.3] },
    background: [0.004, 0.006, 0.016],
    sun: { direction: [-2, 1.6, 1], color: [1, 0.85, 0.7], illuminance: 2 },
  });
  const camera = scene.addCamera({ lookAt: [0, -2.5, 0], fov: 40, near: 1, far: 200 });
  const [box, ball] = [engine.createMesh(shapes.box()), engine.createMesh(shapes.sphere({ segments: 20 }))];
  const stone = engine.createMaterial({ baseColor: [0.24, 0.32, 0.34], roughness: 0.8 });
  const steel = engine.createMaterial({ baseColor: [0.7, 0.75, 0.8], roughness: 0.35, metallic: 0.5 });
  const glowing = (emissive: Vec3) => engine.createMaterial({ baseColor: [0.02, 0.02, 0.02], emissive });
  const [blue, amber] = [glowing([0.3, 2, 4]), glowing([6, 1.8, 0.15])];
  const red = engine.createMaterial({ baseColor: [0.9, 0.02, 0.02], emissive: [0.45, 0, 0], roughness: 0.25 });

  const floor = scene.createGroup({ name: 'floor' });
  for (let x = -ARENA_RADIUS; x <= ARENA_RADIUS; x += 2) {
    for (let z = -ARENA_RADIUS; z <= ARENA_RADIUS; z += 2) {
      if (Math.hypot(x, z) > ARENA_RADIUS + 1) continue;
      const shade = (x + z) % 4 === 0 ? 1 : 0.8;
      floor.spawn({
        mesh: box,
        material: stone,
        position: [x, -0.5, z],
        scale: [1.94, 1, 1.94],
        tint: [shade, shade, shade],
      });
    }
  }

  scene.add({ mesh: box, material: steel, position: [0, 0.75, 0], scale: [1.2, 1.5, 1.2] });
  const beacon = scene.add({ mesh: ball, material: blue, position: BEACON, scale: [1.6, 1.6, 1.6] });
  scene.addLight({ type: 'point', parent: beacon, color: [0.2, 0.6, 1], intensity: 90, range: 14 });

  const sparks = scene.createGroup({ name: 'sparks', columns: { velocity: 'vec3' } });
  sparks.addSystem(new URL('sparks.js', import.meta.url), {
    reads: ['alive'],
    writes: ['position', 'velocity', 'scale'],
  });
  const drones = scene.createGroup({
    name: 'drones',
    columns: { speed: 'float' },
    lights: [{ color: [1, 0.1, 0.05], intensity: 8, range: 4 }],
  });
  drones.addSystem(new URL('homing.js', import.meta.url), {
    reads: ['alive', 'speed'],
    writes: ['position'],
    params: { target: BEACON } satisfies HomingParams,
    step: 1 / 120,
  });

  return {
    scene,
    camera,
    floor,
    beacon,
    drones,
    sparks,
    addDrone: (position: Vec3, speed: number) =>
      drones.spawn({ mesh: ball, material: red, position, speed, scale: [1.7, 1.1, 1.7] }),
    addTurret([x, , z]: Vec3) {
      const turret = scene.add({ position: [x, 1.5, z] });
      scene.add({ parent: turret, mesh: box, material: steel, position: [0, -0.9, 0], scale: [0.6, 1.2, 0.6] });
      scene.add({ parent: turret, mesh: ball, material: blue, scale: [0.6, 0.6, 0.6] });
      return turret;
    },
    explode(position: Vec3, count = 40) {
      const velocity = Float32Array.from({ length: count * 3 }, () => 12 * (Math.random() - 0.5));
      sparks.spawnMany(count, { mesh: box, material: amber, position, velocity, scale: [0.25, 0.25, 0.25] });
    },
  };
}

export type Arena = ReturnType<typeof buildArena>;
