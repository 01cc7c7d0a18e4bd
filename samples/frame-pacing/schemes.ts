// Four answers to one question: what must the CPU wait for before it records the next frame?
import type { CommandList, FencePoint, Gpu } from 'frameplan/gpu';

/** A frame context is what one frame in flight holds. Frame n uses context n % CONTEXTS. */
export const CONTEXTS = 3;

/** Submits a context's list. Returns the fence point that it signals, and the one to wait for before the next frame. */
export type Submit = (list: CommandList, context: number) => { signalled: FencePoint; awaited: FencePoint };

/** Safe and slow: the CPU and the GPU take turns. */
function flushEveryFrame(gpu: Gpu): Submit {
  const fence = gpu.createFence('flush');
  let value = 0;
  return (list) => {
    gpu.submit('graphics', { lists: [list] });
    const drained = { fence, value: ++value };
    gpu.submit('graphics', { signals: [drained] });
    return { signalled: drained, awaited: drained };
  };
}

/** The engine's own scheme. Each context remembers the value that followed its last frame. */
function oneFence(gpu: Gpu, contextToAwait: (submitted: number) => number): Submit {
  const fence = gpu.createFence('frames');
  const values = new Array<number>(CONTEXTS).fill(0);
  let value = 0;
  return (list, context) => {
    values[context] = ++value;
    gpu.submit('graphics', { lists: [list], signals: [{ fence, value }] });
    return { signalled: { fence, value }, awaited: { fence, value: values[contextToAwait(context)] } };
  };
}

/** Overlaps as well as one fence does, but needs more objects, and no single value shows the GPU's progress. */
function fenceForEachContext(gpu: Gpu): Submit {
  const points = Array.from({ length: CONTEXTS }, (_, context) => ({
    fence: gpu.createFence(`context ${context}`),
    value: 0,
  }));
  return (list, context) => {
    const signalled = { fence: points[context].fence, value: points[context].value + 1 };
    points[context] = signalled;
    gpu.submit('graphics', { lists: [list], signals: [signalled] });
    return { signalled, awaited: points[(context + 1) % CONTEXTS] };
  };
}

export const schemes: Record<string, (gpu: Gpu) => Submit> = {
  'flush every frame': flushEveryFrame,
  'one fence, a value for each context': (gpu) => oneFence(gpu, (submitted) => (submitted + 1) % CONTEXTS),
  'one fence for each context': fenceForEachContext,
  // A common mistake: it has the right contexts and values, but waiting on the newest value is a flush.
  'wait on the value just signalled': (gpu) => oneFence(gpu, (submitted) => submitted),
};
