// What the threads of a test's loop load: the validator, and under it a layer that makes batches wait for gates.
import * as validation from '../../dist/engine/diagnostics/instruments.js';
import { addLayer } from '../../dist/engine/gpu/addon.js';

const GATE_BYTES = 128;

/** Each gate is a line of JSON, in the place of its frame. */
export const createGates = () => new Uint8Array(new SharedArrayBuffer(64 * GATE_BYTES));
const placeOf = (gates, frame) => Buffer.from(gates.buffer, (frame * GATE_BYTES) % gates.length, GATE_BYTES);

export const writeGate = (gates, gate) => placeOf(gates, gate.frame).write(JSON.stringify(gate).padEnd(GATE_BYTES));
const readGate = (gates, frame) => placeOf(gates, frame)[0] && JSON.parse(placeOf(gates, frame).toString());

export const instrumentWorker = (shared) =>
  validation.instrumentWorker({ ...shared, overflowCap: shared.instruments.overflowCap ?? shared.overflowCap });

export function instrumentSubmitThread(shared) {
  let gated;
  addLayer((next) => ({
    submit(device, queue, submission) {
      const isGated = gated?.queue === queue && submission.signals[0]?.value === gated.signal;
      next.submit(device, queue, isGated ? { ...submission, waits: [...submission.waits, gated.until] } : submission);
    },
  }));
  const state = validation.instrumentSubmitThread(shared);
  const enterFrame = state.monitor.enterFrame.bind(state.monitor);
  state.monitor.enterFrame = (plan) => {
    enterFrame(plan);
    const { frame, pass, until } = readGate(shared.instruments.gates, plan.number);
    const holdsPass = ({ tasks }) => tasks.some((task) => plan.tasks[task].name === pass);
    gated = frame === plan.number ? { ...plan.batches().find(holdsPass), until } : undefined;
  };
  return state;
}
