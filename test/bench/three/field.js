import * as THREE from 'three/webgpu';
import { openDawn } from '../dawn/device.js';
import { measure } from '../dawn/measure.js';
import { createField, EMISSIVE, GROUND_COLOR, ILLUMINANCE } from '../work/field.js';
import { ways } from './ways.js';

function geometryOf({ positions, normals, indices }) {
  return new THREE.BufferGeometry()
    .setAttribute('position', new THREE.BufferAttribute(positions, 3))
    .setAttribute('normal', new THREE.BufferAttribute(normals, 3))
    .setIndex(new THREE.BufferAttribute(indices, 1));
}

const matte = (color, emissive = [0, 0, 0]) =>
  new THREE.MeshStandardMaterial({ color: new THREE.Color(...color), emissive: new THREE.Color(...emissive) });

function createSun({ toSun, width, shadowSize }) {
  const sun = new THREE.DirectionalLight(0xffffff, ILLUMINANCE);
  sun.position.fromArray(toSun).multiplyScalar(2 * width);
  sun.castShadow = true;
  sun.shadow.mapSize.set(shadowSize, shadowSize);
  Object.assign(sun.shadow.camera, { left: -width, right: width, bottom: -width, top: width, far: 5 * width });
  return sun;
}

/** Returns a renderer, and what stands in for the browser's next animation frame. */
async function createRenderer(device) {
  let onFrame;
  globalThis.self = globalThis;
  globalThis.requestAnimationFrame = (callback) => {
    onFrame = callback;
  };
  const canvas = { width: 1, height: 1, style: {}, getContext: () => ({ configure() {} }) };
  const renderer = new THREE.WebGPURenderer({ canvas, device });
  await renderer.init();
  await renderer.setAnimationLoop(() => {});
  renderer.shadowMap.enabled = true;
  return { renderer, nextFrame: () => onFrame() };
}

export default async function run(job) {
  const { way, count, size } = job;
  const { device } = await openDawn(job.adapter);
  const { renderer, nextFrame } = await createRenderer(device);
  const target = new THREE.RenderTarget(...size, { colorSpace: THREE.SRGBColorSpace });
  renderer.setRenderTarget(target);

  const field = createField(job);
  const { fov, near, far, position, lookAt } = field.camera;
  const camera = new THREE.PerspectiveCamera(fov, size[0] / size[1], near, far);
  camera.position.fromArray(position);
  camera.lookAt(...lookAt);
  const ground = Object.assign(new THREE.Mesh(geometryOf(field.ground), matte(GROUND_COLOR)), { receiveShadow: true });
  const scene = new THREE.Scene().add(ground, createSun(field));
  // One material serves all, with a colour for each instance where they differ.
  const colors = field.colors.length > 1 ? field.colors.map((color) => new THREE.Color(...color)) : undefined;
  const material = matte(colors ? [1, 1, 1] : field.colors[0], EMISSIVE);
  const figures = {};
  const geometries = field.meshes.map(geometryOf);
  const place = ways[way]({ scene, field, count, geometries, material, colors, figures });

  const measured = await measure(job, device, {
    update(number) {
      field.moveTo(number);
      place();
    },
    render() {
      // Shadows are drawn once in an animation frame.
      nextFrame();
      renderer.render(scene, camera);
    },
    target: () => renderer.backend.get(target.texture).texture,
  });
  return { ...measured, ...figures };
}
