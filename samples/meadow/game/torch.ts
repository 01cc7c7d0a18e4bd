import type { Engine, ModelInstance } from 'frameplan';
import { MeshBuilder } from '../common/mesh-builder.js';
import { Flame } from '../world/flame.js';
import type { Meadow } from '../world/meadow.js';

const LENGTH = 0.42;

/** It hangs from the hand's joint, and so follows every clip. */
export function addTorch(engine: Engine, { scene, finishes, puff }: Meadow, figure: ModelInstance): Flame {
  const stick = new MeshBuilder();
  stick.color = [0.12, 0.07, 0.035];
  stick.ellipsoid([0, LENGTH / 2 - 0.06, 0], [0.018, LENGTH / 2 + 0.1, 0.018]);
  stick.color = [0.012, 0.009, 0.007];
  stick.ellipsoid([0, LENGTH - 0.02, 0], [0.036, 0.07, 0.036]);
  const mesh = engine.createMesh(stick.data());
  // So close under its own lamp, it would shade all the ground about the feet.
  const torch = scene.add({ parent: figure.find('right hand'), mesh, material: finishes.wood, castShadow: false });
  return new Flame(scene, {
    parent: scene.add({ parent: torch, position: [0, LENGTH, 0] }),
    puff,
    width: 0.16,
    candela: 14,
    range: 14,
  });
}
