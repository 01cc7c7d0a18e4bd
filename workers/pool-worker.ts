import { workerData } from 'piscina';
import { FrameWorker } from '../engine/frame/worker/frame-worker.js';

const { shared, settings } = workerData;
const instruments = shared.instruments && (await import(shared.instruments.module));
const worker = new FrameWorker(instruments?.instrumentWorker(shared) ?? shared, settings);

export const runFrames = worker.runFrames.bind(worker);
export const compile = worker.compile.bind(worker);
export const check = worker.check.bind(worker);
/** Piscina loads the default export before it calls a worker ready. */
export default function warmUp(): void {}
