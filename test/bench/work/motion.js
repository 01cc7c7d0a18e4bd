// How every object of the field moves: it circles its home and spins. Each contestant runs this same code.
export const ORBIT_RADIUS = 0.3;

/** An `orbit` is the home's x and z, then the cosine and sine of the object's phase. */
export default function move({ begin, end, time, columns: { orbit, position, rotation } }) {
  const [cosine, sine] = [Math.cos(time), Math.sin(time)];
  for (let row = begin; row < end; row++) {
    const x = orbit[row * 4 + 2] * cosine - orbit[row * 4 + 3] * sine;
    const z = orbit[row * 4 + 3] * cosine + orbit[row * 4 + 2] * sine;
    position[row * 3] = orbit[row * 4] + ORBIT_RADIUS * x;
    position[row * 3 + 2] = orbit[row * 4 + 1] + ORBIT_RADIUS * z;
    rotation[row * 4 + 1] = z;
    rotation[row * 4 + 3] = x;
  }
}
