import { use } from '../../../dist/engine/index.js';
import { drawNumbers, SIDE, shaderUrl } from '../work/draws.js';
import { measure } from './measure.js';

const FORMAT = 'rgba8unorm';
const module = new URL('record-draws.js', import.meta.url);

export default (job) =>
  measure(job, async (engine) => {
    const pipeline = await engine.createPipeline({
      name: 'draws',
      vertex: shaderUrl('vert'),
      fragment: shaderUrl('frag'),
      colorFormats: [FORMAT],
      streams: [{ stride: 4, perInstance: true, attributes: [{ location: 0, offset: 0, format: 'uint32' }] }],
    });
    const numbers = engine.createBuffer('numbers', drawNumbers(job.count));
    const indices = engine.createBuffer('indices', Uint32Array.of(0, 1, 2));

    const render = async (readback) => {
      let picture;
      const frame = await engine.runPasses((graph) => {
        const shape = { format: FORMAT, width: SIDE, height: SIDE };
        const target = graph.createTexture({ name: 'target', ...shape, usage: ['target'] });
        graph.addPass({
          name: 'draws',
          module,
          params: { pipeline, count: job.count },
          chunks: graph.workers,
          uses: { target: use.clearedColor(target), numbers: use.geometry(numbers), indices: use.geometry(indices) },
          keep: true,
        });
        if (readback) picture = graph.readTexture(target);
      });
      return { done: frame.done, picture };
    };
    return { render };
  });
