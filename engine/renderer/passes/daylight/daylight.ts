import { computePass, type Dispatch } from '../../../frame/plan/compute-pass.js';
import { type ResourceUse, use } from '../../../frame/plan/declarations.js';
import { isSamePoint } from '../../../scene/origin.js';
import type { ViewInputs } from '../../frame-shape.js';
import { beside, COMPUTED, type Compile, type RenderContext, type Uses } from '../../render-context.js';
import { DAYLIGHT_LOBES } from './lobes.js';

/** What glsl/environment.glsl and glsl/atmosphere.glsl need. */
export type SkyUses = Record<'environmentMap' | 'skyView', ResourceUse>;

/** What a frame must compute: all the tables, only those that follow the sun, or none. */
export function staleDaylightOf({ values, previous }: ViewInputs): 'air' | 'sky' | undefined {
  const now = values.surroundings.daylight;
  const before = previous?.values.surroundings.daylight;
  if (!now) return undefined;
  if (!before) return 'air';
  return isSamePoint(now.direction, before.direction) ? undefined : 'sky';
}

/** Returns a function that declares the physical sky. A view keeps its tables, so a sun at rest costs no pass. */
export async function loadDaylight(compile: Compile) {
  const load = (name: string, file: string) => compile({ name, compute: beside(import.meta.url, `${file}.comp.glsl`) });
  const [depth, scattering, sky, prefilter] = await Promise.all([
    load('optical depth', 'optical-depth'),
    load('multiple scattering', 'multiple-scattering'),
    load('sky view', 'sky-view'),
    load('sky light', 'prefilter'),
  ]);

  return ({ plan, shape, viewOf, view, blank, environmentMap }: RenderContext): SkyUses => {
    if (!shape.hasDaylight) return { environmentMap, skyView: blank };
    const table = (name: string, width: number, height: number, mips = 1) => {
      const desc = { name, format: 'rgba16float', width, height, mips, usage: COMPUTED } as const;
      return plan.importTexture(desc, (inputs) => viewOf(inputs).history.kept.texture(desc));
    };
    const fill = (part: 'air' | 'sky', dispatch: Dispatch, uses: Uses, values?: RenderContext['values']) => {
      const isDue = (stale: ReturnType<typeof staleDaylightOf>) => stale === 'air' || stale === part;
      const pass = computePass({ name: dispatch.pipeline.name, ...dispatch, uses, values });
      plan.addPass({ ...pass, chunksIn: (inputs) => (isDue(staleDaylightOf(viewOf(inputs))) ? 1 : 0) });
    };

    const depths = table(depth.name, 64, 32);
    fill('air', { pipeline: depth, threads: [depths.width, depths.height] }, { result: use.write(depths) });
    const opticalDepth = use.read(depths);

    const glows = table(scattering.name, 48, 16);
    const threads = [glows.width * scattering.groupSize[0], glows.height] as const;
    fill('air', { pipeline: scattering, threads }, { opticalDepth, result: use.write(glows) });

    const radiances = table(sky.name, 64, 96);
    fill(
      'sky',
      { pipeline: sky, threads: [radiances.width, radiances.height] },
      { view, opticalDepth, multipleScattering: use.read(glows), result: use.write(radiances) },
      plan.addValue((inputs) => ({ constants: { unit: viewOf(inputs).values.surroundings.daylight?.level ?? 1 } })),
    );
    const skyView = use.read(radiances);

    const map = table(prefilter.name, 256, 128, DAYLIGHT_LOBES.length);
    for (const [mip, constants] of DAYLIGHT_LOBES.entries()) {
      const dispatch: Dispatch = { pipeline: prefilter, threads: [map.width >> mip, map.height >> mip], constants };
      fill('sky', dispatch, { view, skyView, result: use.write(map, { mip }) });
    }
    return { environmentMap: use.read(map), skyView };
  };
}
