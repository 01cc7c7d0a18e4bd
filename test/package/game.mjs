// A shipped program, which loads all that lies in other files: the addon, threads, shaders, decoders and fonts.
import { createEngine } from 'frameplan';
import 'frameplan/window';

const engine = await createEngine({ workers: 1 });
const scene = engine.createScene({ environment: 'studio' });
(await engine.loadModel('a model.glb')).instantiate(scene);
const overlay = await engine.createOverlay();
overlay.text('Go', 2, 2);
const camera = scene.addCamera({ position: [0, 0, 4], lookAt: [0, 0, 0] });
const still = await engine.render({ scene, camera, overlay, size: [32, 32], quality: 'low' });
await still.save('game.png');
await engine.dispose();
