// A small data set from a rig of four calibrated cameras. Each frame of each camera gets a picture, depth in
// millimetres, a mask of instances and optical flow, and labels.json has the cameras' matrices and the objects' boxes.
import { mkdir, writeFile } from 'node:fs/promises';
import { parseArgs } from 'node:util';
import { createEngine, type SceneObject, shapes } from 'frameplan';
import { boxesOf, flowFile, pgmFile, tileFile } from './files.js';

const { values: flags } = parseArgs({ options: { frames: { type: 'string', default: '3' } } });
const frames = Number(flags.frames);
if (!Number.isInteger(frames) || frames < 1) throw new Error('--frames takes a whole number from 1');

const FOLDER = 'data-set';
const [WIDTH, HEIGHT] = [160, 120];

const engine = await createEngine();
const scene = engine.createScene({ environment: 'studio', sun: { direction: [1, 3, 2], illuminance: 2 } });
const ground = engine.createMaterial({ baseColor: [0.2, 0.2, 0.2] });
scene.add({ mesh: engine.createMesh(shapes.plane({ size: [40, 40] })), material: ground });

const meshes = { box: engine.createMesh(shapes.box()), ball: engine.createMesh(shapes.sphere()) };
const props = Array.from({ length: 16 }, (_, at) => {
  const [name, angle, distance] = [at % 2 ? 'ball' : 'box', at * 2.4, 3 + at / 4] as const;
  const position = [distance * Math.sin(angle), 0.5, distance * Math.cos(angle)];
  return scene.add({ name, mesh: meshes[name], position, tint: [at / 16, 0.4, 1 - at / 16] });
});

const rig = scene.add();
const views = ['front', 'left', 'back', 'right'].map((name, at) => ({
  name,
  viewport: [at * WIDTH, 0, WIDTH, HEIGHT] as const,
  camera: scene.addCamera({
    parent: rig,
    position: [0, 1.2, 0],
    rotation: [0, Math.sin((at * Math.PI) / 4), 0, Math.cos((at * Math.PI) / 4)],
    intrinsics: { fx: 80, fy: 81, cx: 79.5, cy: 44 },
  }),
}));

await mkdir(FOLDER, { recursive: true });
const labels = [];
for (let number = 0; number < frames; number++) {
  rig.set({ position: [0, 0, -0.1 * number] });
  const frame = await engine.frame({
    scene,
    size: [views.length * WIDTH, HEIGHT],
    views: views.map(({ camera, viewport }) => ({ camera, viewport })),
    quality: 'low',
    outputs: ['depth', 'id', 'motion'],
    readback: true,
  });
  const picture = await frame.picture;
  for (const [at, { depth, id, motion }] of (await frame.viewOutputs).entries()) {
    const { name, camera, viewport } = views[at];
    const file = `${number}-${name}`;
    // Ids last for one frame, so the mask has each prop's place in the list, from 1.
    const mask = id.map((each) => props.indexOf(frame.identify(each)?.object as SceneObject) + 1);
    const millimetres = depth.map((metres) => (metres < 65 ? Math.round(metres * 1000) : 0));
    await writeFile(`${FOLDER}/${file}.ppm`, tileFile(picture, viewport));
    await writeFile(`${FOLDER}/${file}-depth.pgm`, pgmFile(millimetres, WIDTH));
    await writeFile(`${FOLDER}/${file}-mask.pgm`, pgmFile(mask, WIDTH));
    await writeFile(`${FOLDER}/${file}-flow.flo`, flowFile(motion, WIDTH));

    const { intrinsics, extrinsics } = camera.matrices([WIDTH, HEIGHT]);
    const objects = [...boxesOf(mask, WIDTH)].map(([instance, box]) => {
      const { name, worldPosition } = props[instance - 1];
      return { instance, name, position: worldPosition, box };
    });
    labels.push({ file, intrinsics, extrinsics: [...extrinsics], objects });
  }
}
await writeFile(`${FOLDER}/labels.json`, JSON.stringify(labels));
await engine.dispose();
console.log(`wrote ${labels.length} samples to ${FOLDER}`);
