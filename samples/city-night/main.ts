// The command line of city-night.
import { Option } from 'commander';
import { createRenderCommand, faultFlag, integerFlag, runRenderCommand } from 'frameplan/cli';
import { buildCity, type CityOptions } from './city.js';
import { cityEffects } from './effects.js';

const presets = {
  low: { objects: 8_000, lights: 600, size: [640, 360], frames: 30 },
  high: { objects: 200_000, lights: 10_000, size: [1920, 1080], frames: 600 },
} as const;

type CityFlags = Partial<CityOptions> & { seed: number; preset?: keyof typeof presets };

const command = createRenderCommand('city-night', 'Renders a procedural city at night.')
  .option('--objects <N>', 'how many objects the city has', integerFlag(100, 4_000_000))
  .option('--lights <N>', 'how many lights the city has', integerFlag(0, 200_000))
  .option('--seed <N>', 'which city', integerFlag(0, 2 ** 32 - 1), 1)
  .addOption(
    new Option('--preset <name>', 'default: low on a software adapter, high on a GPU').choices(['low', 'high']),
  )
  .addOption(new Option('--shot <name>', 'hold one view').choices(['street', 'skyline', 'aerial']))
  .addOption(faultFlag);

await runRenderCommand(command, async (engine) => {
  const flags = command.opts<CityFlags>();
  const quality = flags.preset ?? (engine.info.adapterKind === 'software' ? 'low' : 'high');
  const preset = presets[quality];
  const { seed, shot, objects = preset.objects, lights = preset.lights } = flags;
  const city = await buildCity(engine, { seed, shot, objects, lights });
  const { scene, camera } = city;
  return {
    scene,
    camera,
    update: (frame, time) => city.update(frame, time),
    quality,
    effects: cityEffects(quality),
    size: preset.size,
    frames: preset.frames,
  };
});
