import type { LightShape, ObjectValues, Scene } from 'frameplan';
import type { Kit } from '../kit.js';
import { CAR_PAINT } from '../palette.js';
import { Random } from '../random.js';
import { signalOffset } from '../traffic.js';
import { turned, type Vec3 } from '../vectors.js';
import { type CityPlan, remoteness } from './city-plan.js';
import { LANE_WIDTH, PITCH, STOP_LINE } from './street-grid.js';

/** A longer queue would still be in the junction when the signals change. */
const MAX_QUEUE_LENGTH = 24;
const REACTION_SECONDS = 0.4;
const MAX_STRETCH = 8;
const TAXI_YELLOW: Vec3 = [0.8, 0.45, 0.02];

/** One beam serves both headlamps. The tail lamps need one each, because the wet road mirrors them. */
const VEHICLE_LIGHTS: LightShape[] = [
  {
    offset: [0, 0.7, 2.7],
    direction: [0, -0.16, 1],
    cone: [12, 36],
    color: [1, 0.9, 0.75],
    intensity: 1500,
    range: 30,
  },
  ...[-0.55, 0.55].map(
    (x): LightShape => ({
      offset: [x, 0.7, -2.65],
      direction: [0, -0.3, -1],
      cone: [40, 75],
      color: [1, 0.02, 0.01],
      intensity: 16,
      range: 7,
    }),
  ),
];

/**
 * A section of one street, several blocks long. Its vehicles wrap round within it, so they stay close and cull
 * together. Every stretch of a street has the same vehicles, so as one leaves a stretch an identical one enters it.
 */
interface Stretch {
  isAvenue: boolean;
  street: number;
  /** Its first block along the street. */
  first: number;
  distance: number;
}

/** The stretches with ground on both sides from end to end, nearest first. */
function findStretches({ furnished, outskirts }: CityPlan, blocks: number): Stretch[] {
  const sites = [...furnished, ...outskirts];
  const built = new Set(sites.map(({ column, row }) => `${column},${row}`));
  const isBuilt = (columns: number[], rows: number[]) =>
    columns.every((column) => rows.every((row) => built.has(`${column},${row}`)));
  const stretches: Stretch[] = [];
  for (const { column, row } of sites) {
    if (row % blocks === 0 && isBuilt([column - 1, column], [row, row + blocks - 1])) {
      stretches.push({ isAvenue: true, street: column, first: row, distance: remoteness(column, row + blocks / 3) });
    }
    if ((column + (blocks >> 1)) % blocks === 0 && isBuilt([column, column + blocks - 1], [row - 1, row])) {
      const distance = remoteness(column + blocks / 2, row) + 0.1;
      stretches.push({ isAvenue: false, street: row, first: column, distance });
    }
  }
  return stretches.sort((a, b) => a.distance - b.distance);
}

/** Puts stretches that run side by side next to each other, so that their vehicles cull together. */
const bySide = (a: Stretch, b: Stretch) =>
  Number(a.isAvenue) - Number(b.isAvenue) || a.first - b.first || a.street - b.street;

function* vehiclesOf(kit: Kit, seed: number, { isAvenue, street, first }: Stretch, blocks: number) {
  const random = new Random(seed, isAvenue ? 'avenue' : 'cross street', street);
  const cars = kit.vehicles.filter(({ kind }) => kind !== 'bus');
  const low = (isAvenue ? -(first + blocks) : first) * PITCH;
  for (let junction = 1; junction <= blocks; junction++) {
    for (const lane of [-1.5, -0.5, 0.5, 1.5]) {
      // Traffic keeps right.
      const heading = isAvenue ? (lane < 0 ? 0 : 2) : lane > 0 ? 1 : 3;
      const start = heading < 2 ? low : low + blocks * PITCH;
      const across = (isAvenue ? street : -street) * PITCH + lane * LANE_WIDTH;
      let queue = random.between(0.3, 2);
      for (let place = 0, count = random.integer(1, 3); place < count; place++) {
        const { mesh, length, kind } = random.pick(Math.abs(lane) > 1 && random.chance(0.5) ? kit.vehicles : cars);
        if (queue + length > MAX_QUEUE_LENGTH) break;
        const queued = junction * PITCH - STOP_LINE - queue - length / 2;
        const along = heading < 2 ? start + queued : start - queued;
        const sideways = across + random.between(-0.2, 0.2);
        const delay = (place + random.next()) * REACTION_SECONDS;
        yield {
          mesh,
          material: kit.materials.prop,
          position: (isAvenue ? [sideways, 0, along] : [along, 0, sideways]) satisfies Vec3,
          rotation: turned(heading),
          tint: kind === 'taxi' ? TAXI_YELLOW : random.pick(CAR_PAINT),
          data: [1, 0] satisfies [number, number],
          lane: [start, queued, signalOffset(isAvenue) - delay, heading],
        };
        queue += length + random.between(1.5, 4);
      }
    }
  }
}

/** Spawns up to `plan.vehicles` vehicles. The nearest ones get lights, up to `lights` in total. */
export function spawnFleet(scene: Scene, kit: Kit, seed: number, plan: CityPlan, lights: number): void {
  const blocks = Math.min(MAX_STRETCH, Math.ceil(Math.sqrt(plan.furnished.length + plan.outskirts.length) / 2));
  const columns = { lane: 'vec4' } as const;
  const lit = scene.createGroup({
    name: 'traffic with lights',
    columns,
    lights: VEHICLE_LIGHTS,
  });
  const unlit = scene.createGroup({ name: 'traffic', columns });
  for (const group of [lit, unlit]) {
    group.addSystem(new URL('../traffic.js', import.meta.url), {
      reads: ['lane'],
      writes: ['position'],
      params: { stretch: blocks * PITCH },
    });
  }
  const lots: { stretch: Stretch; firstRank: number; vehicles: ObjectValues[] }[] = [];
  let rank = 0;
  for (const stretch of findStretches(plan, blocks)) {
    if (rank === plan.vehicles) break;
    const vehicles = [...vehiclesOf(kit, seed, stretch, blocks)].slice(0, plan.vehicles - rank);
    lots.push({ stretch, firstRank: rank, vehicles });
    rank += vehicles.length;
  }
  for (const { firstRank, vehicles } of lots.sort((a, b) => bySide(a.stretch, b.stretch))) {
    for (const [index, vehicle] of vehicles.entries())
      ((firstRank + index + 1) * VEHICLE_LIGHTS.length <= lights ? lit : unlit).spawn(vehicle);
  }
}
