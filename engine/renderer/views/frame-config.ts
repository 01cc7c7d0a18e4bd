// Checks a call's options. Most frames repeat an earlier frame's options, so the result is cached.

import { CycleCache } from '../../common/cycle-cache.js';
import { FrameplanError } from '../../common/errors.js';
import type { Vec2 } from '../../common/values.js';
import { checkChoice } from '../../common/values.js';
import type { FrameLoop } from '../../frame/app/frame-loop.js';
import { pin } from '../../gpu/pin.js';
import type { Camera } from '../../scene/camera.js';
import { ALL_LAYERS, checkLayers } from '../../scene/layers.js';
import { Scene } from '../../scene/scene.js';
import type { ActiveEffects, Quality } from '../effects.js';
import { resolveEffects } from '../effects.js';
import type { Overlay } from '../passes/overlay/overlay.js';
import { checkOutputs, type OutputName } from '../sensors/outputs.js';
import { DirectionalChoice } from './directionals.js';
import type { RenderOptions, Shading, ViewArea, ViewOptions } from './view-options.js';
import { areaOf, checkFrameKeys, checkSize, shadings, viewsOf } from './view-options.js';

const MAX_CONFIGS_PER_SCENE = 16;
/** As deep as `views[0].effects.bloom.strength`. */
const MAX_OPTION_DEPTH = 5;
const NO_EFFECTS: ActiveEffects = pin({});
const [OPEN, CLOSE] = [Symbol('open'), Symbol('close')];

/** The part of a view that its options decide. */
export interface ViewConfig extends ViewArea {
  /** Its position in the caller's list. Sensor views come after those. */
  index: number;
  camera: Camera;
  shading: Shading | 'sensors';
  /** Those that it draws itself: `hdr`, or in a sensor view the others. */
  outputs: readonly OutputName[];
  /** The view that draws its other outputs, if it has any. */
  sensor: ViewConfig | undefined;
  quality: Quality;
  effects: ActiveEffects;
  layers: number;
  cut: boolean;
  overlaySource: Overlay | undefined;
  directionalChoice: DirectionalChoice;
}

export interface FrameConfig {
  scene: Scene;
  /** Absent if there is no picture. */
  size: Vec2 | undefined;
  views: ViewConfig[];
  sensors: ViewConfig[];
  /** Whether the frame or a view has `outputs`, even an empty list. */
  hasOutputs: boolean;
  /** Whether the caller listed its views. */
  hasViews: boolean;
  /** Over the whole picture. */
  overlaySource: Overlay | undefined;
}

function configureView(
  options: RenderOptions,
  view: ViewOptions,
  index: number,
  size: Vec2 | undefined,
  nextSensorIndex: () => number,
): ViewConfig {
  const shading = view.view ?? options.view ?? 'lit';
  checkChoice('view', shading, shadings);
  const name = options.views ? `views[${index}]` : 'the view';
  const area = areaOf(view, size, name);
  const outputs = checkOutputs(view.outputs ?? options.outputs ?? []);
  if (shading !== 'lit' && outputs.includes('hdr'))
    throw new FrameplanError('BAD_ARGUMENT', `${name} shows "${shading}", and only a lit view has the output "hdr"`);
  const quality = view.quality ?? options.quality ?? 'high';
  const effects = resolveEffects(quality, options.effects, view.effects);
  const layers = checkLayers(view.layers ?? options.layers ?? ALL_LAYERS);
  const config: ViewConfig = {
    ...area,
    index,
    camera: view.camera,
    shading,
    outputs: outputs.filter((output) => output === 'hdr'),
    sensor: undefined,
    quality,
    effects: shading === 'lit' ? effects : NO_EFFECTS,
    layers,
    cut: view.cut ?? options.cut ?? false,
    overlaySource: view.overlay,
    directionalChoice: new DirectionalChoice(layers),
  };
  const sensed = outputs.filter((output) => output !== 'hdr');
  if (sensed.length === 0) return config;
  const bare = { shading: 'sensors', effects: NO_EFFECTS, target: undefined, overlaySource: undefined } as const;
  return { ...config, sensor: { ...config, ...bare, index: nextSensorIndex(), outputs: sensed } };
}

function configure(loop: FrameLoop, name: string, options: RenderOptions): FrameConfig {
  if (options instanceof Scene)
    throw new FrameplanError('BAD_ARGUMENT', `${name} takes { scene, camera, size }, not a scene alone`);
  checkFrameKeys(name, options);
  const { scene, overlay } = options;
  if (!(scene instanceof Scene) || scene.owner !== loop)
    throw new FrameplanError('STALE_HANDLE', 'the scene was not made by this engine');
  const hasViews = options.views !== undefined;
  const size = hasViews && options.size === undefined && overlay === undefined ? undefined : checkSize(options.size);
  const given = viewsOf(options);
  let count = given.length;
  const views = given.map((view, index) => configureView(options, view, index, size, () => count++));
  for (const { target, index } of views) {
    const first = target && views.find((view) => view.target === target);
    if (first && first.index !== index)
      throw new FrameplanError('BAD_ARGUMENT', `views[${first.index}] and views[${index}] have the same target`);
  }
  const sensors = views.flatMap(({ sensor }) => sensor ?? []);
  const hasOutputs = [options, ...given].some(({ outputs }) => outputs !== undefined);
  return { scene, size, views, sensors, hasOutputs, hasViews, overlaySource: hasViews ? overlay : undefined };
}

/**
 * Flattens the options into a cache key. A value that cannot be inspected adds a unique item, so the key never matches.
 */
function flatten(value: unknown, list: unknown[], depth: number): void {
  if (typeof value !== 'object' || value === null) {
    list.push(value);
  } else if (depth < MAX_OPTION_DEPTH && Array.isArray(value)) {
    list.push(OPEN, value.length);
    for (let at = 0; at < value.length; at++) flatten(value[at], list, depth + 1);
  } else if (depth < MAX_OPTION_DEPTH && value.constructor === Object) {
    list.push(OPEN);
    for (const key in value) {
      const each = value[key as keyof object];
      list.push(key);
      if (key === 'scene' || key === 'camera' || key === 'target' || key === 'overlay') list.push(each);
      else if (key !== 'deltaTime') flatten(each, list, depth + 1);
    }
    list.push(CLOSE);
  } else {
    list.push({});
  }
}

export class FrameConfigs {
  private readonly scenes = new WeakMap<Scene, CycleCache<FrameConfig>>();

  constructor(private readonly loop: FrameLoop) {}

  /** The same object for the same options. `name` is for errors. */
  get(name: string, options: RenderOptions): FrameConfig {
    const key: unknown[] = [];
    flatten(options, key, 0);
    const configs = this.scenes.get(options?.scene) ?? new CycleCache(MAX_CONFIGS_PER_SCENE);
    let config = configs.get(key);
    if (!config) {
      config = configure(this.loop, name, options);
      configs.add(key, config);
      this.scenes.set(config.scene, configs);
    }
    return config;
  }
}
