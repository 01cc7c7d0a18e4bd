import { checkInteger } from '../../common/errors.js';
import { checkNumbers, type Vec2, type Vec2Like } from '../../common/values.js';

const MOST_ALONG = 256;

/** Returns a copy of a sprite sheet's columns and rows. */
export function checkFrames(frames: Vec2Like): Vec2 {
  checkNumbers('frames', frames, 2);
  return [
    checkInteger('the columns of frames', frames[0], 1, MOST_ALONG),
    checkInteger('the rows of frames', frames[1], 1, MOST_ALONG),
  ];
}
