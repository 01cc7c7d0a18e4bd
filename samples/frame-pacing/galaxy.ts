// Work for both processors: the CPU moves stars that all attract each other, and the GPU draws their glow.
import type { CommandList, Gpu } from 'frameplan/gpu';
import { CONTEXTS } from './schemes.js';

const STARS = 512;
const [STEP, SOFTENING] = [0.01, 0.02];
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** Each star is x, y and their rates of change. */
function createStars(): Float32Array {
  const stars = new Float32Array(STARS * 4);
  for (let star = 0; star < STARS; star++) {
    const radius = 0.8 * Math.sqrt(star / STARS);
    const [x, y] = [radius * Math.cos(star * GOLDEN_ANGLE), radius * Math.sin(star * GOLDEN_ANGLE)];
    stars.set([x, y, -y, x], star * 4);
  }
  return stars;
}

function moveStars(stars: Float32Array): void {
  for (let star = 0; star < stars.length; star += 4) {
    for (let other = 0; other < stars.length; other += 4) {
      const x = stars[other] - stars[star];
      const y = stars[other + 1] - stars[star + 1];
      const squared = x * x + y * y + SOFTENING;
      const pull = STEP / STARS / (squared * Math.sqrt(squared));
      stars[star + 2] += x * pull;
      stars[star + 3] += y * pull;
    }
    stars[star] += stars[star + 2] * STEP;
    stars[star + 1] += stars[star + 3] * STEP;
  }
}

/** `size` is a multiple of 64, so that the picture's rows need no padding. */
export function createGalaxy(gpu: Gpu, size: number) {
  const stars = createStars();
  const texture = gpu.createTexture({
    name: 'sky',
    format: 'rgba8unorm',
    width: size,
    height: size,
    usage: ['target'],
  });
  const readback = gpu.createBuffer({ name: 'picture', size: size * size * 4, memory: 'readback' });
  const pipeline = gpu.createPipeline({
    name: 'stars',
    vertex: new URL('star.vert.glsl', import.meta.url),
    fragment: new URL('star.frag.glsl', import.meta.url),
    streams: [{ stride: 16, perInstance: true, attributes: [{ location: 0, offset: 0, format: 'float32x4' }] }],
    colorFormats: ['rgba8unorm'],
    blend: 'premultiplied',
  });
  const contexts = Array.from({ length: CONTEXTS }, (_, context) => ({
    allocator: gpu.createAllocator('graphics', `context ${context}`),
    instances: gpu.createBuffer({ name: `stars ${context}`, size: stars.byteLength, memory: 'upload' }),
  }));

  return {
    /** Call once the GPU has finished the context's last frame. Frames accumulate, so an error in any stays visible. */
    record(context: number, { isFirst, isLast }: { isFirst: boolean; isLast: boolean }): CommandList {
      const { allocator, instances } = contexts[context];
      moveStars(stars);
      gpu.writeBuffer(instances, 0, stars);
      allocator.reset();
      return allocator.record('galaxy', (commands) => {
        commands.transition(texture, isFirst ? 'undefined' : 'copySource', 'renderTarget');
        commands.beginRendering({ colors: [{ texture, clear: isFirst ? [0, 0, 0, 1] : undefined }] });
        commands.setPipeline(pipeline);
        commands.setVertexBuffer(0, instances);
        commands.draw(3, STARS);
        commands.endRendering();
        commands.transition(texture, 'renderTarget', 'copySource');
        if (isLast) commands.copyFromTexture(texture, readback, size * 4);
      });
    },
    /** Call once the GPU has finished the last frame. */
    readPicture(): Uint8Array {
      const pixels = new Uint8Array(readback.size);
      gpu.readBuffer(readback, 0, pixels);
      return pixels;
    },
  };
}
