import { FRAMES_IN_FLIGHT, plus, timed, timeFrames } from '../time-frames.js';
import { readPicture } from './device.js';
import { PassTimer } from './pass-timer.js';

/** Times a peer that runs on Dawn, and renders one more frame for its picture. `target` returns what it draws to. */
export async function measure({ frames }, device, { update = () => {}, render, target }) {
  const passTimer = device.features.has('timestamp-query') ? new PassTimer(device) : undefined;
  const renderMs = [];
  const timedRender = timed(renderMs, render);
  const slots = [];
  async function submit(number) {
    await slots[number % FRAMES_IN_FLIGHT];
    if (passTimer) passTimer.frame = number;
    timedRender();
    slots[number % FRAMES_IN_FLIGHT] = device.queue.onSubmittedWorkDone();
  }

  const times = await timeFrames(frames, update, submit);
  update(frames);
  await submit(frames);
  const picture = await readPicture(device, target());
  return { ...times, cpuMs: plus(times.updateMs, renderMs), gpuMs: await passTimer?.read(frames), picture };
}
