// The figure's three clips, which are one cycle at three strengths.
import type { ChannelDescription, ModelDescription, Vec4 } from 'frameplan';

/** Metres a second, the length of the cycle, and then radians. */
export const gaits = {
  idle: { speed: 0, seconds: 3.2, stride: 0, knee: 0, lean: 0, elbow: 0.2 },
  walk: { speed: 1.6, seconds: 0.95, stride: 0.46, knee: 0.95, lean: 0.05, elbow: 0.35 },
  run: { speed: 4.6, seconds: 0.64, stride: 0.8, knee: 1.8, lean: 0.22, elbow: 1.4 },
};
export type GaitName = keyof typeof gaits;

export const HIP_HEIGHT = 0.92;
const KEYS = 24;

/** About x, which swings a hanging limb backwards, and then about y. */
function rotation(pitch: number, yaw = 0): Vec4 {
  const [x, y] = [pitch / 2, yaw / 2];
  return [Math.sin(x) * Math.cos(y), Math.cos(x) * Math.sin(y), -Math.sin(x) * Math.sin(y), Math.cos(x) * Math.cos(y)];
}

function channelsOf({ seconds, stride, knee, lean, elbow }: (typeof gaits)[GaitName]): ChannelDescription[] {
  const times = Array.from({ length: KEYS + 1 }, (_, key) => (key / KEYS) * seconds);
  const phases = times.map((time) => (time / seconds) * 2 * Math.PI);
  const turn = (node: string, at: (phase: number) => Vec4): ChannelDescription => ({
    node,
    property: 'rotation',
    times,
    values: phases.flatMap(at),
  });
  const leg = (side: string, lag: number) => [
    turn(`${side} thigh`, (phase) => rotation(-stride * Math.sin(phase + lag) - 0.17 * knee)),
    // The knee bends most as the leg swings forwards.
    turn(`${side} shin`, (phase) => rotation(knee * (0.1 + 0.9 * (0.5 + 0.5 * Math.cos(phase + lag + 0.55)) ** 2.5))),
  ];
  const hipsAt = (phase: number) => [0, HIP_HEIGHT - 0.1 * stride * Math.sin(phase) ** 2, 0];
  const sway = (phase: number) => Math.sin(phase) * stride;
  return [
    { node: 'hips', property: 'position', times, values: phases.flatMap(hipsAt) },
    turn('chest', (phase) => rotation(lean + 0.015 * Math.sin(phase), 0.2 * sway(phase))),
    turn('head', (phase) => rotation(-0.6 * lean, stride ? -0.2 * sway(phase) : 0.25 * Math.sin(phase))),
    ...leg('left', 0),
    ...leg('right', Math.PI),
    turn('left arm', (phase) => rotation(sway(phase))),
    turn('left forearm', (phase) => rotation(-elbow + 0.3 * sway(phase))),
    // The right arm holds the torch out, and the hand keeps it upright.
    turn('right arm', (phase) => rotation(-0.75 - 0.1 * sway(phase), -0.7)),
    turn('right forearm', () => rotation(-1.05)),
    turn('right hand', () => rotation(2 - lean)),
  ];
}

export const animations: ModelDescription['animations'] = Object.entries(gaits).map(([name, gait]) => ({
  name,
  channels: channelsOf(gait),
}));
