// What each thread of a validated engine loads. Without validation nothing imports this file.
import type { AppInstruments, SubmitState, WorkerState } from '../frame/plan/instruments.js';
import type { SharedState } from '../frame/plan/shared-state.js';
import type { Handle } from '../gpu/addon.js';
import { type Fault, seamsFor } from './faults.js';
import { AppValidator } from './validator/app-validator.js';
import { SubmitValidator } from './validator/submit-validator.js';
import { ThreadValidator } from './validator/thread-validator.js';

/** Before the device has any resources. */
export function instrumentApp(device: Handle<'device'>, fault?: Fault): AppInstruments {
  return { monitor: new AppValidator(device), seams: seamsFor(fault), validation: { fault } };
}

export function instrumentWorker(shared: SharedState): WorkerState {
  return { ...shared, monitor: new ThreadValidator(shared.device), seams: seamsFor(shared.validation?.fault) };
}

export function instrumentSubmitThread(shared: SharedState): SubmitState {
  return { ...shared, monitor: new SubmitValidator(shared), seams: seamsFor(shared.validation?.fault) };
}
