// A cottage in a meadow, from noon to night. The camera, the shadows and the effects are all left at their defaults.
import { InvalidArgumentError, Option } from 'commander';
import { createRenderCommand, runRenderCommand } from 'frameplan/cli';
import { DAY_SECONDS, hourAt, sunAt } from './day.js';
import { buildMeadow } from './meadow.js';
import { driftAt, shots } from './shots.js';

function parseHour(text: string): number {
  if (/^\d+(\.\d+)?$/.test(text) && Number(text) <= 24) return Number(text);
  throw new InvalidArgumentError('It must be a number from 0 to 24, such as 18.5.');
}

const command = createRenderCommand('meadow', 'Renders a cottage in a meadow, from noon to night.')
  .option('--hour <H>', 'hold one time, from 0 to 24; the sun sets at 19', parseHour)
  .addOption(new Option('--shot <name>', 'hold one view').choices(Object.keys(shots)))
  .addOption(
    new Option('--quality <name>', 'default: low on a software adapter, high on a GPU').choices(['low', 'high']),
  );

await runRenderCommand(command, async (engine) => {
  const isSoftware = engine.info.adapterKind === 'software';
  const { hour, shot, quality } = command.opts<{
    hour?: number;
    shot?: keyof typeof shots;
    quality?: 'low' | 'high';
  }>();
  const scene = await buildMeadow(engine);
  const camera = scene.addCamera({ ev100: 'auto' });
  return {
    scene,
    camera,
    update(_, time) {
      scene.set({ sun: { direction: sunAt(hour ?? hourAt(time)) } });
      Object.assign(camera, shot ? shots[shot] : driftAt(time));
    },
    quality: quality ?? (isSoftware ? 'low' : 'high'),
    size: isSoftware ? [640, 360] : [1920, 1080],
    frames: isSoftware || hour !== undefined ? 30 : DAY_SECONDS * 60,
  };
});
