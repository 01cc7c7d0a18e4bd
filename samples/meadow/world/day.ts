// The clock and the sun, in late summer at 50 degrees north. It sets at 19:00.
import type { Vec3 } from 'frameplan';

const [LATITUDE, DECLINATION] = [50, 12].map((degrees) => (degrees * Math.PI) / 180);
export const DAY_SECONDS = 30;

/** From noon to 21:00, where it stays. It slows towards night, when the light changes fastest. */
export const hourAt = (time: number): number => 21 - 9 * (1 - Math.min(time / DAY_SECONDS, 1)) ** 2.2;

export function sunAt(hour: number): Vec3 {
  const turn = ((hour - 12) * Math.PI) / 12;
  const [high, polar] = [Math.cos(DECLINATION) * Math.cos(turn), Math.sin(DECLINATION)];
  const [sin, cos] = [Math.sin(LATITUDE), Math.cos(LATITUDE)];
  return [-Math.cos(DECLINATION) * Math.sin(turn), high * cos + polar * sin, high * sin - polar * cos];
}
