import type { Style } from '../meshes/building-designs.js';
import type { Building } from '../meshes/buildings.js';
import type { Random } from '../random.js';
import { times, type Vec2, type Vec3 } from '../vectors.js';
import type { Block } from './block.js';
import { wallColors } from './districts.js';
import { BUILDING_LINE } from './street-grid.js';

/** A building as it stands, in the frame of its block. */
export interface Lot {
  style: Style;
  building: Building;
  centre: Vec3;
  size: Vec2;
  /** The factor on the mesh's heights. */
  stretch: number;
  /** Half the roof's size along x and z. */
  roofHalf: Vec2;
}

function boundaries(random: Random, lots: number): number[] {
  const step = (2 * BUILDING_LINE) / lots;
  return Array.from({ length: lots + 1 }, (_, index) => {
    const jitter = index % lots === 0 ? 0 : random.between(-0.12, 0.12);
    return (index + jitter) * step - BUILDING_LINE;
  });
}

function raise(block: Block, style: Style, centre: Vec3, size: Vec2): Lot {
  const { random, kit } = block;
  const building = random.pick(kit.buildings[style]);
  const turn = random.integer(0, 3);
  const stretch = random.between(0.92, 1.14);
  const [x, z] = turn % 2 ? [1, 0] : [0, 1];
  block.place(building.mesh, 0, centre, {
    material: kit.materials.facade,
    turn,
    scale: [size[x] / building.width, stretch, size[z] / building.width],
    tint: times(random.pick(wallColors[style]), random.between(0.75, 1.15)),
    // The seed of the window pattern, and the percentage of windows that are lit.
    data: [random.integer(0, 2047), random.integer(20, 62)],
  });
  const half = building.roof?.half ?? [0, 0];
  const roofHalf: Vec2 = [(half[x] * size[0]) / building.width, (half[z] * size[1]) / building.width];
  return { style, building, centre, size, stretch, roofHalf };
}

/** Divides the block into a jittered grid of lots and builds on those that face a street. */
export function raiseBuildings(block: Block, mix: Style[]): Lot[] {
  if (mix.length === 0) return [];
  const { random, kit } = block;
  const count = Math.round((2 * BUILDING_LINE) / kit.buildings[mix[0]][0].width);
  const rows = boundaries(random, count);
  const lots: Lot[] = [];
  for (let row = 0; row < count; row++) {
    const columns = boundaries(random, count);
    for (let column = 0; column < count; column++) {
      if (count === 3 && row === 1 && column === 1) continue;
      const centre: Vec3 = [(columns[column] + columns[column + 1]) / 2, 0, (rows[row] + rows[row + 1]) / 2];
      const gap = random.between(0.3, 1.2);
      const size: Vec2 = [columns[column + 1] - columns[column] - gap, rows[row + 1] - rows[row] - gap];
      lots.push(raise(block, random.pick(mix), centre, size));
    }
  }
  return lots;
}
