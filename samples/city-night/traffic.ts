// The traffic system, which runs on the workers. A vehicle's place is a function of time alone.
import type { SystemBatch } from 'frameplan';
import { PITCH } from './layout/street-grid.js';

/** Seconds from one green to the next. Avenues have the first half, and cross streets the second. */
export const SIGNAL_CYCLE = 32;
/** The share of the cycle from which the signals show red, as in surfaces/prop.glsl. */
const RED_FROM = 0.48;
/** How long a vehicle takes from one queue to the next, where it then waits. */
const DRIVE_SECONDS = 22;

/** Seconds since the signals turned green, at time 0. */
export function signalOffset(isAvenue: boolean): number {
  return 8.7 + (isAvenue ? 0 : SIGNAL_CYCLE / 2);
}

/** How much longer that kind of street has red lights, or 0 if it has not. */
export function secondsOfRedLeft(isAvenue: boolean, time: number): number {
  const sinceGreen = (time + signalOffset(isAvenue)) % SIGNAL_CYCLE;
  return sinceGreen < RED_FROM * SIGNAL_CYCLE ? 0 : SIGNAL_CYCLE - sinceGreen;
}

/**
 * Each cycle takes a vehicle from its place in one junction's queue to the same place in the next. It pulls away
 * briskly and rolls up slowly, so the whole queue has cleared the junction before the other street's green.
 */
function blocksDriven(cycles: number): number {
  const whole = Math.floor(cycles);
  const rest = Math.max(1 - ((cycles - whole) * SIGNAL_CYCLE) / DRIVE_SECONDS, 0);
  return whole + 1 - rest * rest * rest * (4 - 3 * rest);
}

/**
 * A `lane` holds the coordinate where the vehicle's stretch of lane starts, its distance along that stretch when
 * queueing, its clock's offset in seconds, and its heading in quarter turns from +z.
 */
export default function drive({
  begin,
  end,
  time,
  columns,
  params,
}: SystemBatch<{ stretch: number }, 'lane' | 'position'>): void {
  const { position, lane } = columns;
  const { stretch } = params;
  for (let row = begin; row < end; row++) {
    const heading = lane[4 * row + 3];
    const driven = lane[4 * row + 1] + PITCH * blocksDriven((time + lane[4 * row + 2]) / SIGNAL_CYCLE);
    const along = driven - stretch * Math.floor(driven / stretch);
    position[3 * row + (heading & 1 ? 0 : 2)] = lane[4 * row] + (heading < 2 ? along : -along);
  }
}
