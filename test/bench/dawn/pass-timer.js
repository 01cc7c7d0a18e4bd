/** The most that WebGPU allows. */
const QUERIES_PER_SET = 4096;

/** Puts timestamps on every pass, whichever engine begins it. They are read after the run, so that no frame pays. */
export class PassTimer {
  /** The number of the frame that passes now belong to. */
  frame = 0;
  #device;
  #sets = [];
  #frameOfPass = [];

  constructor(device) {
    this.#device = device;
    const timer = this;
    for (const name of ['beginRenderPass', 'beginComputePass']) {
      const begin = GPUCommandEncoder.prototype[name];
      GPUCommandEncoder.prototype[name] = function (descriptor) {
        return begin.call(this, { ...descriptor, timestampWrites: timer.#nextWrites() });
      };
    }
  }

  #nextWrites() {
    const index = (2 * this.#frameOfPass.length) % QUERIES_PER_SET;
    this.#frameOfPass.push(this.frame);
    if (index === 0) this.#sets.push(this.#device.createQuerySet({ type: 'timestamp', count: QUERIES_PER_SET }));
    return { querySet: this.#sets.at(-1), beginningOfPassWriteIndex: index, endOfPassWriteIndex: index + 1 };
  }

  /** The sum of each frame's passes, in ms. */
  async read(frames) {
    const device = this.#device;
    const size = this.#sets.length * QUERIES_PER_SET * 8;
    const resolved = device.createBuffer({ size, usage: GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC });
    const readable = device.createBuffer({ size, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ });
    const encoder = device.createCommandEncoder();
    for (const [at, set] of this.#sets.entries()) {
      encoder.resolveQuerySet(set, 0, QUERIES_PER_SET, resolved, at * QUERIES_PER_SET * 8);
    }
    encoder.copyBufferToBuffer(resolved, 0, readable, 0, size);
    device.queue.submit([encoder.finish()]);
    await readable.mapAsync(GPUMapMode.READ);

    const nanoseconds = new BigInt64Array(readable.getMappedRange());
    const gpuMs = new Array(frames).fill(0);
    this.#frameOfPass.forEach((frame, pass) => {
      if (frame < frames) gpuMs[frame] += Number(nanoseconds[2 * pass + 1] - nanoseconds[2 * pass]) / 1e6;
    });
    return gpuMs;
  }
}
