import { parentPort, workerData } from 'node:worker_threads';
import { SubmitLoop } from '../engine/frame/submit/submit-loop.js';

const { shared, mailboxes } = workerData;
const instruments = shared.instruments && (await import(shared.instruments.module));
const loop = new SubmitLoop(instruments?.instrumentSubmitThread(shared) ?? shared, mailboxes);
parentPort?.postMessage('ready');
loop.run();
