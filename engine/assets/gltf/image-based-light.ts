// EXT_lights_image_based. The engine filters environments by its own lobes, so only the sharpest mip is read. The others
// and the irradiance coefficients are derived from that one.
import type { GLTF, Root, Scene } from '@gltf-transform/core';
import { unitRotation } from '../../animation/placement.js';
import { panoramaOfCube } from '../../resources/environment/cube-map.js';
import { type PreparedEnvironment, prepareEnvironment } from '../../resources/environment/prepare-environment.js';
import { openSource } from './images.js';
import { indexInto, list, number, numbers, object, type Rule } from './json-rules.js';
import type { ModelFiles } from './model-files.js';
import { badModel, checkLimit } from './refusals.js';

const IMAGE_BASED = 'EXT_lights_image_based';
const FACES = 6;
/** Any more could overflow a float. */
const BRIGHTEST = 1e30;

interface ImageBasedLight {
  rotation?: number[];
  intensity?: number;
  /** The faces of each mip. */
  specularImages: number[][];
}

const lightsOf = ({ extensions }: GLTF.IGLTF) =>
  (extensions?.[IMAGE_BASED] as { lights?: ImageBasedLight[] } | undefined)?.lights;

export function checkImageBasedLights(json: GLTF.IGLTF): void {
  const specularImages: Rule = (mips, path) => {
    list(list(indexInto('images', json.images)))(mips, path);
    if ((mips as number[][])[0]?.length !== FACES) throw badModel(`${path}[0] must have ${FACES} faces`);
  };
  const lights = list(object({ specularImages }, { rotation: numbers(4), intensity: number }));
  const holding = (rule: Rule) => ({ extensions: object({}, { [IMAGE_BASED]: rule }) });
  const scene = object({}, holding(object({ light: indexInto('image-based lights', lightsOf(json)) })));
  object({}, { ...holding(object({}, { lights })), scenes: list(scene) })(json, '');
}

/** glTF-Transform drops an extension that it does not know, and keeps extras. */
export function moveLightsToExtras(json: GLTF.IGLTF): void {
  for (const scene of json.scenes ?? []) {
    const index = (scene.extensions?.[IMAGE_BASED] as { light: number } | undefined)?.light;
    scene.extras = { light: index === undefined ? undefined : lightsOf(json)?.[index] };
  }
}

export async function decodeEnvironment(
  root: Root,
  scene: Scene | undefined,
  files: ModelFiles,
  checkWanted: () => void,
): Promise<PreparedEnvironment | undefined> {
  const light = scene?.getExtras().light as ImageBasedLight | undefined;
  if (!light) return undefined;
  const opened = [];
  for (const image of light.specularImages[0]) opened.push(await openSource(root.listTextures()[image], files));
  const side = opened[0].width;
  if (opened.some(({ width, height }) => width !== side || height !== side))
    throw badModel('the faces of its image-based light must be squares of one size');
  checkLimit('faceSize', side);

  const faces: Uint8Array[] = [];
  for (const { decode } of opened) {
    checkWanted();
    const image = await decode('srgb');
    if ('stored' in image) throw badModel('the faces of its image-based light cannot be block-compressed');
    faces.push(image.mipChain);
  }
  const { rotation = [0, 0, 0, 1], intensity = 1 } = light;
  const cube = {
    side,
    faces,
    rotation: unitRotation(rotation),
    intensity: Math.min(Math.max(intensity, 0), BRIGHTEST),
  };
  return prepareEnvironment(panoramaOfCube(cube), checkWanted);
}
