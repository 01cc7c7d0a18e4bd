// Shares the atlas out among a view's shadowed lamps, by their sizes on screen. Workers only.

import type { CameraView } from '../../../scene/camera-view.js';
import { LightWord } from '../../../scene/light-shapes.js';
import { LIGHT_WORDS } from '../../../scene/storage/world.js';
import { cameraOf, type ViewValues } from '../../jobs/view-values.js';
import { chooseLamps, type Lamp } from './choose-lamps.js';
import { cellsAt, cornerOfCell, type LampAtlas, lampAtlasOf, MAX_LEVEL, TILE_WORDS, TileWord } from './lamp-atlas.js';
import { CUBE_FACES, faceViewOf, reachesInto, spotViewOf, writeProjection } from './lamp-projection.js';

interface SizedLamp extends Lamp {
  /** How many times its tiles are halved. */
  level: number;
}

const facesOf = ({ isCube }: Lamp) => (isCube ? CUBE_FACES : 1);
const cellsOf = (lamp: SizedLamp) => facesOf(lamp) * cellsAt(lamp.level);

/** The width of the light's sphere, in heights of the picture. It is infinite from inside. */
function widthOnScreen({ isOrthographic, projection }: CameraView, range: number, remoteness: number): number {
  return projection[5] * (isOrthographic ? range : 1 / Math.max(remoteness - 1, 0));
}

/** Halves the tiles that cost most for their size on screen, until all fit. */
function shrinkToFit(lamps: readonly SizedLamp[], { columns }: LampAtlas): void {
  let excess = -columns * columns * cellsAt(0);
  for (let at = 0; at < lamps.length; at++) excess += cellsOf(lamps[at]);
  while (excess > 0) {
    let dearest = lamps[0];
    for (let at = 0, most = 0; at < lamps.length; at++) {
      const lamp = lamps[at];
      const cost = cellsOf(lamp) * (lamp.remoteness + 0.5) * (lamp.remoteness + 0.5);
      if (lamp.level === MAX_LEVEL || cost < most) continue;
      dearest = lamp;
      most = cost;
    }
    excess -= 0.75 * cellsOf(dearest);
    dearest.level++;
  }
}

function sizeLamps(records: Float32Array, values: ViewValues, atlas: LampAtlas): SizedLamp[] {
  const camera = cameraOf(values);
  const lamps = chooseLamps(records, camera.position, atlas).map((lamp) => {
    const most = values.effects[lamp.isCube ? 'pointShadows' : 'spotShadows']?.size ?? 0;
    const pixels = values.height * widthOnScreen(camera, records[lamp.at + LightWord.range], lamp.remoteness);
    const level = Math.max(
      Math.floor(Math.log2(atlas.slotSize / (2 * pixels))),
      Math.ceil(Math.log2(atlas.slotSize / most)),
      0,
    );
    return Object.assign(lamp, { level: Math.min(level, MAX_LEVEL) });
  });
  shrinkToFit(lamps, atlas);
  // Largest first, so that every tile is aligned.
  return lamps.sort((a, b) => a.level - b.level);
}

/**
 * Fills in the shadow of each chosen light's record, the corner and size of its tiles in `places`, and the view's
 * ShadowedLamps.
 */
export function placeLamps(records: Float32Array, places: Float32Array, values: ViewValues): void {
  const shadowed = values.lists.shadowedLamps;
  const atlas = lampAtlasOf(values.effects);
  const lamps = sizeLamps(records, values, atlas);
  const { planes } = cameraOf(values);
  let [cell, tile, drawn] = [0, 0, 0];
  for (const [light, lamp] of lamps.entries()) {
    const { at, isCube, level } = lamp;
    const size = atlas.slotSize >> level;
    records[at + LightWord.shadow] = lamp.strength;
    records[at + LightWord.firstTile] = tile;
    shadowed.records.set(records.subarray(at, at + LIGHT_WORDS), light * LIGHT_WORDS);
    for (let face = 0; face < facesOf(lamp); face++, tile++, cell += cellsAt(level)) {
      const [x, y] = cornerOfCell(atlas, cell);
      places.set([x, y, size, Number(isCube)], tile * 4);
      const view = isCube ? faceViewOf(records, at, face, size) : spotViewOf(records, at);
      if (!reachesInto(view, planes)) continue;
      const words = shadowed.tiles.subarray(drawn++ * TILE_WORDS);
      writeProjection(view, words);
      words.set([light, x, y, size], TileWord.light);
    }
  }
  shadowed.counts.set([lamps.length, drawn]);
}
