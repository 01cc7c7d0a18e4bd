import { sharedArray } from '../common/shared-array.js';
import { POSE_ROW_WORDS } from '../resources/meshes/poses.js';
import type { RowPalettes } from '../scene/group-parts.js';
import { PaletteBatch } from './jobs/palette-batch.js';
import { paletteRowsOf, type Rig } from './rig.js';

/** Poses rows of an animated group on the app thread, one at a time. */
export function rowPalettesOf(rig: Rig): RowPalettes {
  const palette = sharedArray(Float32Array, paletteRowsOf(rig, rig.bindingNodes.length) * POSE_ROW_WORDS);
  return ({ clip, clipTime, nextClip, nextClipOffset, blend }, row) => {
    const batch = new PaletteBatch(rig, 'group', () => 0);
    batch.addBlend(clip[row], clipTime[row], nextClip[row], clipTime[row] + nextClipOffset[row], blend[row], true);
    batch.run(palette, undefined);
    return palette;
  };
}
