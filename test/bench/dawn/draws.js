import { drawNumbers, SIDE } from '../work/draws.js';
import { openDawn } from './device.js';
import { measure } from './measure.js';

const FORMAT = 'rgba8unorm';

/** The shaders of work/, in WGSL. */
const code = `
struct Varyings { @builtin(position) position: vec4f, @location(0) paint: vec4f }

@vertex fn vertex(@builtin(vertex_index) index: u32, @location(0) number: u32) -> Varyings {
  let corner = 1.4 * vec2f(f32(index >> 1), f32(index & 1));
  let place = (vec2f(f32(number % ${SIDE}), f32(number / ${SIDE})) + corner) / ${SIDE};
  return Varyings(vec4f(2 * place.x - 1, 1 - 2 * place.y, 0.5, 1), unpack4x8unorm(number + 1));
}

@fragment fn fragment(varyings: Varyings) -> @location(0) vec4f { return varyings.paint; }`;

export default async function run(job) {
  const { count, way } = job;
  const { device } = await openDawn(job.adapter);
  const filled = (data, usage) => {
    const buffer = device.createBuffer({ size: data.byteLength, usage: usage | GPUBufferUsage.COPY_DST });
    device.queue.writeBuffer(buffer, 0, data);
    return buffer;
  };
  const numbers = filled(drawNumbers(count), GPUBufferUsage.VERTEX);
  const indices = filled(Uint32Array.of(0, 1, 2), GPUBufferUsage.INDEX);
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
  const target = device.createTexture({ size: [SIDE, SIDE], format: FORMAT, usage });
  const colorAttachments = [{ view: target.createView(), loadOp: 'clear', storeOp: 'store' }];
  const module = device.createShaderModule({ code });
  const attributes = [{ shaderLocation: 0, offset: 0, format: 'uint32' }];
  const pipeline = device.createRenderPipeline({
    layout: 'auto',
    vertex: { module, buffers: [{ arrayStride: 4, stepMode: 'instance', attributes }] },
    fragment: { module, targets: [{ format: FORMAT }] },
  });

  function recordDraws(encoder) {
    encoder.setPipeline(pipeline);
    encoder.setVertexBuffer(0, numbers);
    encoder.setIndexBuffer(indices, 'uint32');
    for (let draw = 0; draw < count; draw++) encoder.drawIndexed(3, 1, 0, 0, draw);
    return encoder;
  }
  // A bundle only pays if it is recorded once. Dawn still records its draws for the driver in every frame.
  const bundles = way === 'bundle' && [
    recordDraws(device.createRenderBundleEncoder({ colorFormats: [FORMAT] })).finish(),
  ];

  function render() {
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginRenderPass({ colorAttachments });
    if (bundles) pass.executeBundles(bundles);
    else recordDraws(pass);
    pass.end();
    device.queue.submit([encoder.finish()]);
  }
  return measure(job, device, { render, target: () => target });
}
