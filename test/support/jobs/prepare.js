import { parentPort, workerData } from 'node:worker_threads';
import { createImage } from 'frameplan';
import { prepareMesh } from '../../../dist/engine/resources/meshes/prepare-mesh.js';

const image = createImage({ width: 1, height: 1, pixels: Uint8Array.of(10, 20, 30, 255) });
parentPort.postMessage({ mesh: prepareMesh(workerData), image });
