// Pipes frames to ffmpeg, which must be on the PATH or be named by --ffmpeg, and writes video.mp4.
// The GPU draws each frame while the one before it is read back and encoded.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { pipeline } from 'node:stream/promises';
import { parseArgs } from 'node:util';
import { createEngine, type Picture, shapes } from 'frameplan';

const { values: flags } = parseArgs({
  options: { frames: { type: 'string', default: '90' }, ffmpeg: { type: 'string', default: 'ffmpeg' } },
});
const frames = Number(flags.frames);
if (!Number.isInteger(frames) || frames < 1) throw new Error('--frames takes a whole number from 1');

const FPS = 30;
const size = [320, 180] as const;

const input = [
  '-f',
  'rawvideo',
  '-pixel_format',
  'rgba',
  '-video_size',
  size.join('x'),
  '-framerate',
  `${FPS}`,
  '-i',
  '-',
];
const output = [
  '-vf',
  'scale=out_color_matrix=bt709',
  '-colorspace',
  'bt709',
  '-pix_fmt',
  'yuv420p',
  '-y',
  'video.mp4',
];
const ffmpeg = spawn(flags.ffmpeg, ['-loglevel', 'error', ...input, ...output], {
  stdio: ['pipe', 'inherit', 'inherit'],
});
await once(ffmpeg, 'spawn').catch((cause) => {
  throw new Error(`${flags.ffmpeg} did not start. Install ffmpeg, or give its path with --ffmpeg.`, { cause });
});
const closed = once(ffmpeg, 'close');

const engine = await createEngine();
const scene = engine.createScene({ environment: 'studio' });
const turntable = scene.add();
const camera = scene.addCamera({ parent: turntable, position: [0, 1.2, 2.5], lookAt: [0, 0, 0] });
scene.add({ mesh: engine.createMesh(shapes.box()), material: engine.createMaterial({ baseColor: [1, 0.3, 0.05] }) });

async function* pictures(): AsyncGenerator<Uint8Array> {
  let previous: Promise<Picture> | undefined;
  for (let number = 0; number < frames; number++) {
    const angle = (2 * Math.PI * number) / frames;
    turntable.set({ rotation: [0, Math.sin(angle / 2), 0, Math.cos(angle / 2)] });
    const frame = await engine.frame({ scene, camera, size, deltaTime: 1 / FPS, quality: 'low', readback: true });
    if (previous) yield (await previous).pixels;
    previous = frame.picture;
  }
  if (previous) yield (await previous).pixels;
}

// The pipeline asks for a frame only when ffmpeg has room for it.
const [piped] = await Promise.allSettled([pipeline(pictures, ffmpeg.stdin)]);
await engine.dispose();
// If ffmpeg has failed, that explains a broken pipe.
const [status, signal] = await closed;
const cause = piped.status === 'rejected' ? piped.reason : undefined;
if (status !== 0) throw new Error(`ffmpeg ended with ${status ?? signal}`, { cause });
if (cause) throw cause;
console.log(`wrote ${frames} frames to video.mp4`);
