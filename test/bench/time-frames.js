// The loop that times every contestant in JavaScript. The C++ loop does the same for itself.
import { processorTime } from '../../dist/engine/cli/stats.js';

export const FRAMES_IN_FLIGHT = 2;

/**
 * `update` is the app's own work, which may overlap the frames in flight. `submit` waits for a free slot, and hands
 * the frame over. One frame's times end where the next one's begin, so no work falls between them.
 */
export async function timeFrames(frames, update, submit) {
  const times = { frameMs: [], updateMs: [], processorMs: [] };
  let [start, processorStart] = [performance.now(), processorTime()];
  for (let number = 0; number < frames; number++) {
    update(number);
    times.updateMs.push(performance.now() - start);
    await submit(number);
    const [end, processorEnd] = [performance.now(), processorTime()];
    times.frameMs.push(end - start);
    times.processorMs.push(processorEnd - processorStart);
    [start, processorStart] = [end, processorEnd];
  }
  return times;
}

/** Adds two series, frame by frame. */
export const plus = (first, second) => first.map((ms, frame) => ms + second[frame]);

/** Returns `work` in a form that adds the time of each call to `series`. */
export const timed = (series, work) => () => {
  const start = performance.now();
  work();
  series.push(performance.now() - start);
};
