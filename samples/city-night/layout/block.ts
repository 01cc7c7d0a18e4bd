import type { Group, Material, Mesh } from 'frameplan';
import type { Kit } from '../kit.js';
import { Random } from '../random.js';
import { turned, type Vec2, type Vec3 } from '../vectors.js';
import type { Site } from './city-plan.js';
import { type District, districtAt } from './districts.js';
import type { Fixtures } from './fixtures.js';
import { PITCH } from './street-grid.js';

const SINES = [0, 1, 0, -1];

export interface Workshop {
  seed: number;
  kit: Kit;
  fixtures: Fixtures;
  billboards: Material[];
}

export interface Look {
  material?: Material;
  /** Quarter turns on top of the side's own. */
  turn?: number;
  scale?: Vec3;
  tint?: Vec3;
  data?: Vec2;
  /** The group to spawn into, if the block's light budget allows. */
  lit?: Group;
  lightColor?: Vec3;
}

/** A point in the frame of one side of a block, where x runs along the street and z out to it, as seen by side 0. */
export function fromSide(side: number, point: Vec3): Vec3 {
  const sine = SINES[side & 3];
  const cosine = SINES[(side + 1) & 3];
  return [point[0] * cosine + point[2] * sine, point[1], point[2] * cosine - point[0] * sine];
}

/** One block being filled. It refuses objects and lights beyond its allowance, so callers place what matters first. */
export class Block {
  readonly random: Random;
  readonly district: District;
  readonly kit: Kit;

  constructor(
    readonly workshop: Workshop,
    readonly site: Site,
    public objectsLeft: number,
    public lightsLeft: number,
  ) {
    this.random = new Random(workshop.seed, 'block', site.column, site.row);
    this.district = districtAt(workshop.seed, site.column, site.row);
    this.kit = workshop.kit;
  }

  place(mesh: Mesh, side: number, point: Vec3, look: Look = {}): void {
    if (this.objectsLeft === 0) return;
    this.objectsLeft--;
    const lit = this.lightsLeft > 0 ? look.lit : undefined;
    if (lit) this.lightsLeft--;
    this.spawn(lit ?? this.workshop.fixtures.unlit, mesh, side, point, look);
  }

  /** Spawns without counting against the block's budget. */
  spawn(group: Group, mesh: Mesh, side: number, point: Vec3, look: Look): void {
    const position = fromSide(side, point);
    position[0] += (this.site.column + 0.5) * PITCH;
    position[2] -= (this.site.row + 0.5) * PITCH;
    group.spawn({
      mesh,
      material: look.material ?? this.kit.materials.prop,
      position,
      rotation: turned(side + (look.turn ?? 0)),
      scale: look.scale,
      tint: look.tint,
      data: look.data,
      lightColor: look.lightColor ?? look.tint,
    });
  }
}
