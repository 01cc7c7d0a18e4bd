// One rule of D3D12 at a time: the nearest sound batches pass, and the unsound ones are refused.
import { expect, test, vi } from 'vitest';
import { use, useIdle } from '../../dist/engine/frame/plan/declarations.js';
import { failure } from '../support/common.js';
import { judgeOf, listOf } from '../support/judge.js';

const image = { kind: 'texture', format: 'rgba8unorm', handle: 1, name: 'image', mips: 2, layers: 1 };
const buffer = { kind: 'buffer', handle: 2, name: 'buffer' };
const [first, second] = ['first', 'second'].map((name, at) => ({
  ...image,
  handle: 3 + at,
  name,
  placement: { heap: 1, start: at, end: at + 2 },
}));

const barrier = (resource, before, after, more) => ({ ...useIdle(resource), before, after, ...more });
const fresh = (resource, after, more) => barrier(resource, 'common', after, { discard: true, ...more });
const pass = (barriers, ...uses) => listOf('pass', barriers, uses);

function queues() {
  const judge = judgeOf([image, buffer, first, second]);
  const execute = vi.fn();
  const submit = (queue, lists, waits = {}) =>
    judge.submit(
      {
        queue,
        lists,
        waits: Object.entries(waits).map(([other, value]) => ({ queue: other, value })),
        signal: judge.signals.latest[queue] + 1,
      },
      execute,
    );
  function refuses(code, message, ...batch) {
    execute.mockClear();
    expect(() => submit(...batch)).toThrow(failure(code, message));
    expect(execute).not.toHaveBeenCalled();
  }
  return { judge, execute, submit, refuses };
}

test('the copy queue takes a texture in the common state, and leaves it there', () => {
  const { submit, refuses } = queues();
  submit('graphics', [pass([fresh(image, 'copyDest')])]);
  refuses(
    'WRONG_STATE',
    /graphics queue still owns it in the state copyDest/,
    'copy',
    [pass([], use.copyDest(image))],
    {
      graphics: 1,
    },
  );
  submit('graphics', [pass([barrier(image, 'copyDest', 'common')])]);
  submit('copy', [pass([], use.copyDest(image))], { graphics: 2 });
  const from = (state) => [pass([barrier(image, state, 'shaderRead')], use.read(image))];
  refuses('WRONG_STATE', /from copyDest, but it is in common/, 'graphics', from('copyDest'), { copy: 1 });
  submit('graphics', from('common'), { copy: 1 });
});

test('a buffer keeps its state from list to list, and decays when the batch ends', () => {
  const { submit, refuses } = queues();
  const read = pass([], use.read(buffer));
  submit('graphics', [pass([barrier(buffer, 'common', 'shaderRead')]), read]);
  refuses('WRONG_STATE', /it is in common/, 'graphics', [read]);
  refuses('WRONG_STATE', /it is in common/, 'graphics', [pass([barrier(buffer, 'shaderRead', 'storage')])]);
});

test('a barrier is left to promotion only in a batch that just reads the buffer', () => {
  const { submit, refuses } = queues();
  const promote = (before, after) => barrier(buffer, before, after, { implicit: true });
  const read = pass([promote('common', 'shaderRead')], use.read(buffer));
  submit('graphics', [read, pass([promote('shaderRead', 'geometry')], use.geometry(buffer))]);
  refuses('WRONG_STATE', /in storage, by promotion/, 'graphics', [read, pass([promote('shaderRead', 'storage')])]);
  refuses('WRONG_STATE', /both promotion/, 'graphics', [read, pass([barrier(buffer, 'shaderRead', 'storage')])]);
  const write = pass([barrier(buffer, 'common', 'storage')], use.write(buffer));
  refuses('WRONG_STATE', /both promotion/, 'graphics', [write, pass([promote('storage', 'shaderRead')])]);
});

test('a queue names only its own states', () => {
  const { submit, refuses } = queues();
  refuses('WRONG_STATE', /shaderRead, which its queue cannot name/, 'compute', [pass([fresh(image, 'shaderRead')])]);
  refuses('WRONG_STATE', /copyDest, which its queue cannot name/, 'copy', [pass([fresh(image, 'copyDest')])]);
  submit('compute', [pass([fresh(image, 'computeRead')], use.read(image))]);
});

test('each mip is discarded before its first use, and is never promoted', () => {
  const { submit, refuses } = queues();
  refuses('WRONG_STATE', /discarded/, 'graphics', [pass([barrier(image, 'common', 'storage')])]);
  submit('graphics', [pass([fresh(image, 'common', { mipCount: 1 })])]);
  refuses('WRONG_STATE', /mip 1, layer 0.*discarded/, 'copy', [pass([], use.copyDest(image))], { graphics: 1 });
  refuses('WRONG_STATE', /needs renderTarget/, 'graphics', [pass([], use.color(image, { mip: 0 }))]);
});

test('stores of two passes need a barrier or the end of a batch, and stores of one pass do not', () => {
  const { submit, refuses } = queues();
  const store = (...barriers) => pass(barriers, use.modify(image), use.modify(image));
  submit('compute', [store(fresh(image, 'storage'))]);
  refuses('MISSING_UAV_BARRIER', /"image"/, 'compute', [store(), store()]);
  submit('compute', [store(), store(barrier(image, 'storage', 'storage'))]);
});

test('a queue that writes one mip owns the whole texture, until it leaves that state', () => {
  const { submit, refuses } = queues();
  const [top, small] = [0, 1].map((mip) => ({ mip, mipCount: 1 }));
  submit('compute', [pass([fresh(image, 'computeRead'), barrier(image, 'computeRead', 'storage', top)])]);
  const read = [pass([barrier(image, 'computeRead', 'shaderRead', small)], use.read(image, small))];
  refuses('WRONG_STATE', /compute queue still owns it in the state storage/, 'graphics', read, { compute: 1 });
  submit('compute', [pass([barrier(image, 'storage', 'common', top)])]);
  refuses('MISSING_QUEUE_WAIT', /"image"/, 'graphics', read, { compute: 1 });
  submit('graphics', read, { compute: 2 });
});

test('a texture that takes memory over is discarded whole, after the other queues have left that memory', () => {
  const { submit, refuses } = queues();
  submit('compute', [pass([fresh(first, 'storage')], use.write(first)), pass([barrier(first, 'storage', 'common')])]);
  const activate = (more) => [pass([fresh(second, 'storage', { aliasing: true, ...more })], use.write(second))];
  refuses('MISSING_QUEUE_WAIT', /"first" in its memory/, 'graphics', activate());
  submit('graphics', activate(), { compute: 1 });
  refuses('MISSING_ALIASING_BARRIER', /since "second"/, 'graphics', [pass([], use.write(first))]);
  const undiscarded = barrier(first, 'common', 'storage', { aliasing: true });
  refuses('WRONG_STATE', /discarded/, 'graphics', [pass([undiscarded], use.write(first))]);
});

test('order carries through a third queue, and through what the CPU has waited for', () => {
  const { judge, submit, refuses } = queues();
  const [write, read] = [
    pass([], use.copyDest(buffer)),
    pass([barrier(buffer, 'common', 'shaderRead')], use.read(buffer)),
  ];
  submit('copy', [write]);
  refuses('MISSING_QUEUE_WAIT', /copy fence 1/, 'graphics', [read]);
  submit('compute', [], { copy: 1 });
  submit('graphics', [read], { compute: 1 });
  refuses('MISSING_QUEUE_WAIT', /graphics fence 1/, 'copy', [write]);
  judge.enterFrame({ number: 1, evidence: judge.signals.provenBy({ graphics: 1 }) });
  submit('copy', [write]);
});

test('a wait that comes before its signal is refused', () => {
  const { submit, refuses } = queues();
  refuses('QUEUE_DEADLOCK', /copy fence 1/, 'graphics', [], { copy: 1 });
  submit('copy', []);
  submit('graphics', [], { copy: 1 });
});

test('a batch that the addon refuses leaves no trace', () => {
  const { execute, submit } = queues();
  execute.mockImplementationOnce(() => {
    throw new Error('stale');
  });
  expect(() => submit('graphics', [pass([fresh(first, 'storage')], use.write(first))])).toThrow('stale');
  submit('compute', [pass([fresh(second, 'storage')], use.write(second))]);
  submit('compute', [pass([fresh(first, 'storage', { aliasing: true })], use.write(first))]);
});

test('an indirect dispatch needs its arguments in the indirect state', () => {
  const { refuses } = queues();
  const written = pass([barrier(buffer, 'common', 'storage')], use.write(buffer));
  const dispatch = (barriers) => pass(barriers, { ...use.indirect(buffer), purpose: 'dispatchArguments' });
  refuses('WRONG_STATE', /"buffer"/, 'graphics', [written, dispatch([])]);
  const sound = queues();
  sound.submit('graphics', [written, dispatch([barrier(buffer, 'storage', 'indirect')])]);
  expect(sound.execute).toHaveBeenCalledOnce();
});
