// A system: sets the columns in `params.names` to their values at `params.step`.

/** Rows lie on a grid, 30 across, that fills x and y from -1 to 1. */
export function valuesAt(row, step) {
  const wave = (phase) => Math.sin(row * 1.7 + step * 0.9 + phase);
  return {
    position: [((row % 30) - 14.5 + wave(0)) / 15, (Math.floor(row / 30) - 14.5 + wave(1)) / 15, row / 900],
    rotation: [wave(2), wave(3), wave(4), 2],
    scale: [0.04 + 0.02 * wave(5), 0.04 + 0.02 * wave(6), 0.05 * wave(7)],
    tint: [Math.abs(wave(8)), Math.abs(wave(9)), 1],
  };
}

export default function ({ begin, end, columns, params }) {
  for (let row = begin; row < end; row++) {
    const values = valuesAt(row, params.step);
    for (const name of params.names) columns[name].set(values[name], row * values[name].length);
  }
}
