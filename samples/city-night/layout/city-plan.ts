import { PITCH, VIEW_DISTANCE } from './street-grid.js';

const OBJECTS_PER_BLOCK = 170;
const OBJECTS_PER_BARE_BLOCK = 8;
const LIGHTS_PER_BLOCK = 22;
const VEHICLE_SHARE = 0.08;
const OUTSKIRTS_SHARE = 0.3;
const BLOCKS_TO_HORIZON = Math.round((Math.PI / 2) * (VIEW_DISTANCE / PITCH) ** 2);

/** Block (column, row) lies between avenues `column` and `column + 1`, and `row` blocks from the shore. */
export interface Site {
  column: number;
  row: number;
  /** 0 for the block nearest the cameras, and so on outwards. */
  rank: number;
}

export interface CityPlan {
  /** Blocks with everything on them. Their area is in proportion to the number of objects. */
  furnished: Site[];
  /** Blocks with buildings only, which carry a small city on towards the horizon. */
  outskirts: Site[];
  vehicles: number;
}

/** The weighted squared distance, in blocks, from where the cameras look. Limited budgets go to the nearest first. */
export function remoteness(column: number, row: number): number {
  return (column * 1.2) ** 2 + (row - 2.6) ** 2;
}

/** Winds through strips 4 blocks wide, so that consecutive sites are neighbours and cull together. */
function inSpawnOrder(sites: Site[]): Site[] {
  const along = ({ column, row }: Site) => ((column >> 2) & 1 ? -row : row);
  return sites.sort(
    (a, b) => (a.column >> 2) - (b.column >> 2) || along(a) - along(b) || (a.column - b.column) * (a.row & 1 ? -1 : 1),
  );
}

export function planCity(objects: number): CityPlan {
  const vehicles = Math.floor(objects * VEHICLE_SHARE);
  const bare = Math.min(BLOCKS_TO_HORIZON, Math.floor((objects * OUTSKIRTS_SHARE) / OBJECTS_PER_BARE_BLOCK));
  const forFurniture = objects - vehicles - bare * OBJECTS_PER_BARE_BLOCK;
  const furnished = Math.max(1, Math.round(forFurniture / OBJECTS_PER_BLOCK));
  const total = Math.max(furnished, bare);

  const radius = Math.ceil(Math.sqrt(total)) + 3;
  const sites = Array.from({ length: 2 * radius * radius }, (_, index) => {
    const [column, row] = [(index % (2 * radius)) - radius, Math.floor(index / (2 * radius))];
    return { column, row, distance: remoteness(column + 0.5, row + 0.5) };
  })
    .sort((a, b) => a.distance - b.distance)
    .slice(0, total)
    .map(({ column, row }, rank) => ({ column, row, rank }));
  return {
    furnished: inSpawnOrder(sites.slice(0, furnished)),
    outskirts: inSpawnOrder(sites.slice(furnished)),
    vehicles,
  };
}

/** A block's part of `total`, shared as evenly as whole numbers allow. */
export function evenShare(total: number, blocks: number, rank: number): number {
  return Math.floor(total / blocks) + (rank < total % blocks ? 1 : 0);
}

/** Lights fill the nearest blocks first, and spread evenly once every block is full. */
export function lightShare(total: number, blocks: number, rank: number): number {
  if (total > blocks * LIGHTS_PER_BLOCK) return evenShare(total, blocks, rank);
  return Math.min(LIGHTS_PER_BLOCK, Math.max(0, total - rank * LIGHTS_PER_BLOCK));
}
