import type { Vec2 } from '../common/values.js';

export const degrees = (radians: number): number => (radians * 180) / Math.PI;

/** A spot light's cone, from glTF's radians. Exporters write cones that the specification forbids, and lights reject. */
export function coneOf(innerAngle: number, outerAngle: number): Vec2 {
  const outer = Math.min(Math.max(degrees(outerAngle), Number.EPSILON), 180);
  return [Math.min(Math.max(degrees(innerAngle), 0), outer), outer];
}
