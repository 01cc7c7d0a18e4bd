import { processorTime } from '../../../dist/engine/cli/stats.js';
import { createEngine } from '../../../dist/engine/index.js';
import { buildCity } from '../../../dist/samples/city-night/city.js';
import { RAY_COLUMNS, RAY_ROWS } from '../work/rays.js';

const size = [RAY_COLUMNS, RAY_ROWS];

/** Returns the wall time and the processor time. */
function measure(work) {
  const [start, processorStart] = [performance.now(), processorTime()];
  work();
  return [performance.now() - start, processorTime() - processorStart];
}

/** Only the rays are timed. Between two grids, a small frame moves the traffic and the crowd. */
export default async function run({ workers, adapter, frames, count, shot }) {
  const engine = await createEngine({ workers, adapter });
  const pedestrians = Math.min(4_000, count >> 1);
  const city = await buildCity(engine, {
    seed: 1,
    shot: shot === 'tour' ? undefined : shot,
    objects: count,
    lights: 600,
    pedestrians,
  });
  const { scene, camera } = city;
  const pixels = new Uint8Array(RAY_COLUMNS * RAY_ROWS * 4);
  const figures = { frameMs: [], processorMs: [], refitMs: [] };
  let firstRayMs;
  for (let number = 0; number < frames; number++) {
    city.update(number, scene.time);
    await (await engine.frame({ scene, camera, size, view: 'depth' })).done;
    const shift = (number * 0.618) % 1;
    const rays = Array.from({ length: RAY_COLUMNS * RAY_ROWS }, (_, at) =>
      engine.unproject((at % RAY_COLUMNS) + shift, Math.floor(at / RAY_COLUMNS) + shift),
    );
    const hits = [];
    const refit = measure(() => hits.push(scene.raycast(rays[0])));
    const rest = measure(() => {
      for (let at = 1; at < rays.length; at++) hits.push(scene.raycast(rays[at]));
    });
    firstRayMs ??= Math.round(refit[1]);
    figures.frameMs.push(refit[0] + rest[0]);
    figures.processorMs.push(refit[1] + rest[1]);
    figures.refitMs.push(refit[1]);
    for (const [at, hit] of hits.entries())
      pixels.set(hit ? [...hit.normal.map((part) => 127.5 * (part + 1)), 255] : [0, 0, 0, 0], at * 4);
  }
  await engine.dispose();
  return { ...figures, cpuMs: figures.frameMs, firstRayMs, picture: { width: RAY_COLUMNS, height: RAY_ROWS, pixels } };
}
