// The validator's entry point on each thread. It is imported only when validation is on.
import type { AppInstruments } from '../frame/app/frame-loop.js';
import type { SharedState } from '../frame/plan/shared-state.js';
import type { SubmitState } from '../frame/submit/submit-loop.js';
import type { WorkerState } from '../frame/worker/pass-recorder.js';
import type { Handle } from '../gpu/addon.js';
import { type Fault, partsFor } from './faults.js';
import { AppValidator } from './validator/app-validator.js';
import { SubmitValidator } from './validator/submit-validator.js';
import { ThreadValidator } from './validator/thread-validator.js';

/** Call before the device has any resources. */
export function instrumentApp(device: Handle<'device'>, fault?: Fault): AppInstruments {
  return { monitor: new AppValidator(device), faults: partsFor(fault), threads: { module: import.meta.url, fault } };
}

export function instrumentWorker(shared: SharedState): WorkerState {
  const { Bucket } = partsFor(shared.instruments?.fault) ?? {};
  return { ...shared, monitor: new ThreadValidator(shared.device), Bucket };
}

export function instrumentSubmitThread(shared: SharedState): SubmitState {
  const { Reclaimer } = partsFor(shared.instruments?.fault) ?? {};
  return { ...shared, monitor: new SubmitValidator(shared), Reclaimer };
}
