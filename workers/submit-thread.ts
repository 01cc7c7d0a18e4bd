import { parentPort, workerData } from 'node:worker_threads';
import { runSubmitThread } from '../engine/frame/submit/submit-loop.js';

const diagnostics = workerData.validation ? await import('../engine/diagnostics/instruments.js') : undefined;
if (parentPort) runSubmitThread(diagnostics?.instrumentSubmitThread(workerData) ?? workerData, parentPort);
