// A system: lifts its rows by 1, by way of a wrong height. `params.halfway` is set, and held a while, at that height.
export default function ({ begin, end, columns: { position }, params: { halfway, exits } }) {
  for (let row = begin; row < end; row++) position[row * 3 + 1] += 5;
  Atomics.store(halfway, 0, 1);
  Atomics.wait(halfway, 0, 1, 200);
  if (exits) process.exit(1);
  for (let row = begin; row < end; row++) position[row * 3 + 1] -= 4;
}
