// The job that shares the atlas out among a view's shadowed lamps, by their sizes on screen.

import type { JobContext } from '../../../frame/plan/declarations.js';
import type { CameraView } from '../../../scene/camera-view.js';
import { LightWord } from '../../../scene/light-shapes.js';
import { LIGHT_WORDS } from '../../../scene/storage/world.js';
import { lightViewOf } from '../../jobs/light-view.js';
import { cameraOf, type ViewValues } from '../../jobs/view-values.js';
import { chooseLamps, type Lamp } from './choose-lamps.js';
import { cellsAt, cornerOfCell, type LampAtlas, lampAtlasOf, MAX_LEVEL, TILE_WORDS, TileWord } from './lamp-atlas.js';
import { CUBE_FACES, faceViewOf, reachesInto, spotViewOf, writeProjection } from './lamp-projection.js';

const facesOf = ({ isCube }: Lamp) => (isCube ? CUBE_FACES : 1);
const cellsOf = (lamp: Lamp) => facesOf(lamp) * cellsAt(lamp.level);

/** The width of the light's sphere, in heights of the picture. It is infinite from inside. */
function widthOnScreen({ isOrthographic, projection }: CameraView, { range, distance }: Lamp): number {
  return projection[5] * (isOrthographic ? range : range / Math.max(distance - range, 0));
}

/** Halves the tiles that cost most for the light that they give, until all fit. */
function shrinkToFit(lamps: readonly Lamp[], { columns }: LampAtlas): void {
  let excess = -columns * columns * cellsAt(0);
  for (let at = 0; at < lamps.length; at++) excess += cellsOf(lamps[at]);
  const typical = lamps.reduce((sum, { remoteness }) => sum + remoteness, 0) / lamps.length / 2;
  while (excess > 0) {
    let dearest = lamps[0];
    for (let at = 0, most = 0; at < lamps.length; at++) {
      const lamp = lamps[at];
      const cost = cellsOf(lamp) * (lamp.remoteness + typical) * (lamp.remoteness + typical);
      if (lamp.level === MAX_LEVEL || cost < most) continue;
      dearest = lamp;
      most = cost;
    }
    excess -= 0.75 * cellsOf(dearest);
    dearest.level++;
  }
}

function sizeLamps(values: ViewValues, atlas: LampAtlas): Lamp[] {
  const camera = cameraOf(values);
  const lamps = chooseLamps(values.lists.source.world, lightViewOf(values), camera.position, atlas);
  for (const lamp of lamps) {
    const most = values.effects[lamp.isCube ? 'pointShadows' : 'spotShadows']?.size ?? 0;
    const pixels = values.height * widthOnScreen(camera, lamp);
    const level = Math.max(
      Math.floor(Math.log2(atlas.slotSize / (2 * pixels))),
      Math.ceil(Math.log2(atlas.slotSize / most)),
    );
    lamp.level = Math.min(Math.max(level, 0), MAX_LEVEL);
  }
  shrinkToFit(lamps, atlas);
  // Largest first, so that every tile is aligned.
  return lamps.sort((a, b) => a.level - b.level);
}

/** Fills the view's ShadowedLamps. */
export default function placeLamps({ values }: JobContext<undefined, ViewValues>): void {
  const { counts, records, places, tiles } = values.lists.shadowedLamps;
  const { record: inWorld } = values.lists.source.world.lights;
  const atlas = lampAtlasOf(values.effects);
  const lamps = sizeLamps(values, atlas);
  const { planes } = cameraOf(values);
  let [cell, tile, drawn] = [0, 0, 0];
  for (let light = 0; light < lamps.length; light++) {
    const lamp = lamps[light];
    const at = light * LIGHT_WORDS;
    const size = atlas.slotSize >> lamp.level;
    for (let word = 0; word < LIGHT_WORDS; word++) records[at + word] = inWorld[lamp.index * LIGHT_WORDS + word];
    records[at + LightWord.range] = lamp.range;
    records[at + LightWord.index] = lamp.index;
    records[at + LightWord.shadow] = lamp.strength;
    records[at + LightWord.firstTile] = tile;
    for (let face = 0; face < facesOf(lamp); face++, tile++, cell += cellsAt(lamp.level)) {
      const [x, y] = cornerOfCell(atlas, cell);
      places.set([x, y, size, Number(lamp.isCube)], tile * 4);
      const view = lamp.isCube ? faceViewOf(records, at, face, size) : spotViewOf(records, at);
      if (!reachesInto(view, planes)) continue;
      const words = tiles.subarray(drawn++ * TILE_WORDS);
      writeProjection(view, words);
      words.set([light, x, y, size], TileWord.light);
    }
  }
  counts.set([lamps.length, drawn]);
}
