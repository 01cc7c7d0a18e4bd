import { NEON } from '../palette.js';
import { add, type Vec3 } from '../vectors.js';
import { type Block, fromSide } from './block.js';
import type { Lot } from './lots.js';

/** A screen or a neon word on a gantry at the roof's edge. Most face the water. */
function advertise(block: Block, { centre, roofHalf }: Lot, height: number): void {
  const { random, kit, workshop } = block;
  const side = random.pick([0, 0, 0, 1, 3]);
  const [halfWidth, halfDepth] = side % 2 ? roofHalf.toReversed() : roofHalf;
  const foot = add(fromSide(-side, centre), [0, height, halfDepth * 0.85]);
  const sign = random.chance(0.5) ? random.pick(kit.signs.fascias) : { mesh: kit.signs.screen, size: [2, 1] };
  const width = Math.min(22, halfWidth * random.between(1.2, 1.7));
  const scale = width / sign.size[0];
  const middle = 2 + (sign.size[1] * scale) / 2;
  const look =
    sign.mesh === kit.signs.screen ? { material: random.pick(workshop.billboards) } : { tint: random.pick(NEON) };
  block.place(sign.mesh, side, add(foot, [0, middle, 0]), { ...look, scale: [scale, scale, scale] });
  block.place(kit.roof.gantry, side, foot, { scale: [width, middle, 1] });
}

/** Places objects on distinct cells of a 3 by 3 grid, so that none overlap. */
export function furnishRoof(block: Block, lot: Lot): void {
  const { random, kit, district } = block;
  const { building, centre, roofHalf, stretch, style } = lot;
  if (!building.roof) return;
  const height = building.roof.height * stretch;
  if (random.chance(district.neon * 0.28)) advertise(block, lot, height);
  const signature = style === 'tenement' || style === 'midrise' ? kit.roof.waterTank : kit.roof.mast;
  const size = Math.min(1.7, Math.min(...roofHalf) / 9);
  const firstCell = random.integer(0, 8);
  for (let item = random.integer(2, 4); item >= 0; item--) {
    const cell = (firstCell + item * 4) % 9;
    const offset = (index: number, half: number) => (index - 1 + random.between(-0.12, 0.12)) * half * 0.5;
    const point: Vec3 = [offset(cell % 3, roofHalf[0]), height, offset(Math.floor(cell / 3), roofHalf[1])];
    const mesh = item === 0 && random.chance(0.55) ? signature : random.pick(kit.roof.plant);
    const look = { turn: random.integer(0, 3), scale: [size, size, size] satisfies Vec3 };
    block.place(mesh, 0, add(centre, point), { ...look, data: [0, random.integer(0, 255)] });
  }
}
