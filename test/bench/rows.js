// What the table, the ratios and the plot need to know about rows.

/** The work of a row. Only rows with the same work are compared. */
export const workOf = ({ bench, count, shot }) => [bench, count.toLocaleString('en'), shot].filter(Boolean).join(' ');

export const nameOf = ({ contestant, way }) => (way ? `${contestant} ${way}` : contestant);

/** The groups come in the order of their first rows. */
export const groupsOf = (rows, keyOf) =>
  [...new Set(rows.map(keyOf))].map((key) => rows.filter((row) => keyOf(row) === key));

export const fastest = (rows, figure = 'frameMs') =>
  rows.reduce((best, row) => (row[figure].p50 < best[figure].p50 ? row : best));
