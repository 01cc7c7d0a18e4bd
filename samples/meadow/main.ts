// A small third-person game in a meadow, from noon to night. The shadows and the effects are left at their defaults.
import { InvalidArgumentError, Option } from 'commander';
import { createRenderCommand, integerFlag, runRenderCommand } from 'frameplan/cli';
import { shots } from './shots.js';
import { type Clock, showGame, showShot } from './show.js';
import { DAY_SECONDS } from './world/day.js';
import { buildMeadow } from './world/meadow.js';

interface Flags extends Clock {
  plants: number;
  shot?: keyof typeof shots;
  quality?: 'low' | 'high';
}

function parseHour(text: string): number {
  if (/^\d+(\.\d+)?$/.test(text) && Number(text) <= 24) return Number(text);
  throw new InvalidArgumentError('It must be a number from 0 to 24, such as 18.5.');
}

const command = createRenderCommand('meadow', 'Collect the stars in a meadow. Headless, the game plays itself.')
  .option('--hour <H>', 'hold one time, from 0 to 24; the sun sets at 19', parseHour)
  .option('--skip <seconds>', 'let it play itself for that long before the first frame', integerFlag(0, 600), 0)
  .option('--plants <percent>', 'how much of the grass and the woods to grow', integerFlag(0, 100), 100)
  .addOption(new Option('--shot <name>', 'hold one view, with no game').choices(Object.keys(shots)))
  .addOption(
    new Option('--quality <name>', 'default: low on a software adapter, high on a GPU').choices(['low', 'high']),
  );

await runRenderCommand(command, async (engine) => {
  const isSoftware = engine.info.adapterKind === 'software';
  const flags = command.opts<Flags>();
  const meadow = await buildMeadow(engine, flags.plants / 100);
  return {
    ...(flags.shot ? showShot(meadow, flags.shot, flags) : await showGame(engine, meadow, flags)),
    quality: flags.quality ?? (isSoftware ? 'low' : 'high'),
    size: isSoftware ? [640, 360] : [1920, 1080],
    frames: isSoftware || flags.hour !== undefined ? 30 : DAY_SECONDS * 60,
  };
});
