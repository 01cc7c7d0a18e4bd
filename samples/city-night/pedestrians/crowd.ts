import type { Engine, Material, Mesh, Model, Scene } from 'frameplan';
import { type CityPlan, evenShare, type Site } from '../layout/city-plan.js';
import { KERB_HEIGHT } from '../layout/street-grid.js';
import { CLOTH } from '../palette.js';
import { Random } from '../random.js';
import { times, turned } from '../vectors.js';
import { bodyOf } from './body.js';
import { clipsOf, styles } from './clips.js';
import { coordinateOf, HALF_WIDTH, PAVEMENT_LENGTH, rangeBitOf, STEP_X, STEP_Z } from './footways.js';
import { GAITS, WALK } from './gaits.js';
import { jointNames, skeleton } from './skeleton.js';
import { SIGHT } from './steer.js';

/** How far each level of detail is drawn, in radii. */
const REACHES = [20, 70, 400];
/** A block's pavements hold no more. */
const MAX_PER_BLOCK = 400;

function createPedestrian(engine: Engine, material: Material): Model {
  const levelOf = (level: number): Mesh => {
    const mesh = level + 1 < REACHES.length ? levelOf(level + 1) : null;
    return engine.createMesh({ ...bodyOf(level), lod: { beyond: REACHES[level], mesh } });
  };
  const body = { name: 'body', mesh: levelOf(0), material, joints: jointNames };
  return engine.createModel({ name: 'pedestrian', nodes: [...skeleton, body], animations: styles.flatMap(clipsOf) });
}

/** The bits of the blocks around a site that have pavements. Rows count towards -z. */
function rangeOf({ column, row }: Site, paved: ReadonlySet<string>): number {
  let range = 0;
  for (const x of [-1, 0, 1])
    for (const z of [-1, 0, 1]) if (paved.has(`${column + x},${row - z}`)) range |= rangeBitOf(x, z);
  return range;
}

/** They start evenly spread round their block, half of them each way. */
function* pedestriansOf(seed: number, site: Site, range: number, count: number) {
  const random = new Random(seed, 'pedestrians', site.column, site.row);
  const [blockX, blockZ] = [site.column, -1 - site.row];
  for (let index = 0; index < count; index++) {
    const round = ((index + random.between(0.2, 0.8)) / count) * 4;
    const [side, isBack] = [Math.floor(round), random.chance(0.5)];
    const heading = (side + (isBack ? 2 : 0)) & 3;
    const [aheadX, aheadZ] = [STEP_X[heading], STEP_Z[heading]];
    const cornerX = blockX * 2 + Number(aheadX === 0 ? side === 2 : aheadX > 0);
    const cornerZ = blockZ * 2 + Number(aheadZ === 0 ? side === 1 : aheadZ > 0);
    const left = PAVEMENT_LENGTH * (isBack ? round - side : side + 1 - round);
    const lane = random.between(-0.2, 0.9);
    const pace = random.chance(0.03) ? random.between(2.7, 3.2) : random.between(1.15, 1.6);
    const [style, height] = [random.integer(0, styles.length - 1), random.between(0.92, 1.07)];
    const girth = height * random.between(0.92, 1.12);
    const [x, z] = [coordinateOf(cornerX) - aheadX * left, coordinateOf(cornerZ) - aheadZ * left];
    yield {
      position: [x - aheadZ * lane * HALF_WIDTH, KERB_HEIGHT, z + aheadX * lane * HALF_WIDTH] as const,
      rotation: turned(heading),
      scale: [girth, height, girth] as const,
      tint: times(random.pick(CLOTH), random.between(0.5, 1.3)),
      data: [random.next(), random.next()] as const,
      velocity: [aheadX * pace, aheadZ * pace],
      route: [cornerX, cornerZ, heading, 0],
      manner: [pace, lane, style],
      home: [blockX, blockZ, range],
      clip: style * GAITS + WALK,
      clipTime: random.next(),
    };
  }
}

/** A larger crowd is both denser and wider. It fills the blocks nearest the cameras. */
export function spawnCrowd(
  engine: Engine,
  scene: Scene,
  material: Material,
  seed: number,
  plan: CityPlan,
  count: number,
): void {
  if (count === 0) return;
  const sites = [...plan.furnished, ...plan.outskirts];
  const blocks = Math.min(Math.ceil(Math.max(1.4 * Math.sqrt(count), count / MAX_PER_BLOCK)), sites.length);
  const crowd = scene.createGroup(createPedestrian(engine, material), {
    name: 'crowd',
    animated: true,
    columns: { velocity: 'vec2', route: 'vec4', intent: 'vec2', manner: 'vec3', home: 'vec3' },
  });
  crowd.addSystem(new URL('walk.js', import.meta.url), {
    reads: ['home', 'manner', 'scale'],
    writes: [
      'position',
      'rotation',
      'velocity',
      'route',
      'intent',
      'clip',
      'clipTime',
      'nextClip',
      'nextClipOffset',
      'blend',
    ],
    sees: { crowd: { columns: ['velocity'], grid: 2 * SIGHT } },
  });
  const paved = new Set(sites.map(({ column, row }) => `${column},${row}`));
  for (const site of sites.filter(({ rank }) => rank < blocks))
    for (const values of pedestriansOf(seed, site, rangeOf(site, paved), evenShare(count, blocks, site.rank)))
      crowd.spawn(values);
}
