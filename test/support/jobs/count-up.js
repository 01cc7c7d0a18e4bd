// Each chunk records a whole dispatch, and one of them may then throw.
export default function ({ commands, resources, params, chunk }) {
  if (params.binds === 0) return;
  commands.setPipeline(params.pipeline);
  for (let bind = 0; bind < (params.binds ?? 1); bind++) commands.bind(resources);
  commands.dispatch(1);
  if (chunk === params.badChunk) throw new Error('a mistake after recording');
}
