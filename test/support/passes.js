// Frames of a test's own passes, declared anew each time, and gates that hold their queues.
import { onTestFinished } from 'vitest';
import { PlanBuilder } from '../../dist/engine/frame/app/plan-builder.js';
import { PlanCache } from '../../dist/engine/frame/app/plan-cache.js';
import { Readback, readbackPass } from '../../dist/engine/frame/app/readback.js';
import { FramePlan } from '../../dist/engine/frame/plan/frame-plan.js';
import { copyPlainData } from '../../dist/engine/jobs/plain-data.js';
import { writeGate } from './gated-threads.js';

/**
 * Makes the batch that holds the named pass of a frame wait for a fence that only the test signals.
 * The loop must come from `startLoop` or `startGatedEngine`.
 */
export function holdPass(loop, pass, until, frame = loop.frameNumber) {
  writeGate(loop.shared.instruments.gates, { frame, pass, until });
}

class OneFrameBuilder extends PlanBuilder {
  constructor(loop, frame) {
    super(frame.workers);
    Object.assign(this, { loop, frame });
  }

  addJob(job) {
    return super.addJob(this.withFrozenParams(job));
  }

  addPass(pass) {
    return super.addPass(this.withFrozenParams(pass));
  }

  gate(pass, until) {
    holdPass(this.loop, pass, until, this.frame.number);
  }

  readTexture(texture) {
    const readback = new Readback(this.loop.device, this.frame, texture);
    const buffer = this.importBuffer('readback', () => readback.acquire(), 'readback');
    this.addPass(readbackPass(texture, buffer));
    return readback.picture;
  }

  withFrozenParams(task) {
    const params = copyPlainData(task.params);
    return { ...task, params: this.addValue(() => params) };
  }
}

export const runFrame = (loop, declare = () => {}) =>
  loop.frame((frame) => {
    const builder = new OneFrameBuilder(loop, frame);
    declare(builder);
    return { plan: builder.compile(), acquire() {} };
  });

/** The plan of the latest frame that has been prepared, until that has completed. */
export const latestPlan = (loop) => new FramePlan(loop.frames[loop.preparedCount - 1].outline);

/** Gives a list, to which the plan of each frame from now on is added as that is prepared. */
export function watchPlans({ loop: { dispatcher } }) {
  const plans = [];
  dispatcher.write = (...args) => {
    const outline = Object.getPrototypeOf(dispatcher).write.apply(dispatcher, args);
    plans.push(new FramePlan(outline));
    return outline;
  };
  onTestFinished(() => delete dispatcher.write);
  return plans;
}

const fromHalf = (bits) => (bits >> 15 ? -1 : 1) * (1 + (bits & 1023) / 1024) * 2 ** (((bits >> 10) & 31) - 15);

/**
 * Renders a frame, and gives for each view the object's own motion at its middle: the pixels from there to where that
 * point was in the view's frame before.
 */
export async function motionIn({ loop, renderer }, options) {
  const pictures = [];
  renderer.parts ??= renderer.createParts();
  const { plans } = renderer.parts;
  // A plan of its own, which no frame before or after finds.
  const forgetPlans = () => renderer.scenes.get(options.scene.core)?.plans.clear();
  forgetPlans();
  renderer.parts.plans = new PlanCache((plan, shape) => {
    const addPass = plan.addPass.bind(plan);
    let motion;
    plan.addPass = (pass) => {
      const task = addPass(pass);
      if (pass.name === 'resolve') motion = pass.uses.motion.resource;
      if (pass.name !== 'G-buffer') return task;
      const readback = new Readback(loop.device, loop.frames.at(-1), motion);
      const buffer = plan.importBuffer('readback', () => readback.acquire(), 'readback');
      addPass(readbackPass(motion, buffer));
      pictures.push(readback.picture);
      return task;
    };
    plans.declare(plan, shape);
  });
  const frame = renderer.frame(options, undefined, 0);
  renderer.parts.plans = plans;
  forgetPlans();
  await frame;
  return (await Promise.all(pictures)).map(({ width, height, pixels }) =>
    Array.from(new Uint16Array(pixels.buffer, ((height >> 1) * width + (width >> 1)) * 4, 2), fromHalf),
  );
}
