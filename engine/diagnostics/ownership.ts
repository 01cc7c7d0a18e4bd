import { type QueueType, queueTypes } from '../gpu/protocol.js';
import { formatMs } from './diagnosis-text.js';
import { describeTables, type GraphPass } from './pass-graph.js';
import { formatMiB } from './spike-explanations.js';
import { type FenceWait, type FrameTimeline, workerName } from './timeline.js';

export interface Ownership {
  object: string;
  cpuOwner: string;
  queues: readonly QueueType[];
  /** The fences and waits that show when the object is safe to reuse. */
  evidence: string;
}

function fenceEvidence(frame: FrameTimeline, queue: QueueType, value = frame.fencePoints[queue]): string {
  const seenAt = frame.batches.find((batch) => batch.queue === queue && batch.signal === value)?.run?.seenAt;
  const state =
    seenAt === undefined ? 'not seen complete' : `seen complete at ${formatMs(seenAt - frame.freeze.start)}`;
  return `${queue} fence ${value} ${state}`;
}

/** The first wait that puts `later` after `earlier`, which is on another queue. */
function waitBetween({ batches }: FrameTimeline, earlier: GraphPass, later: GraphPass): FenceWait | undefined {
  return batches
    .filter(({ queue, signal }) => queue === later.queue && signal <= later.signal)
    .flatMap(({ waits }) => waits)
    .find(({ fence, value }) => fence === earlier.queue && value >= earlier.signal);
}

/** Lists the cross-queue waits between a resource's uses, then the fences of the uses that no later use follows. */
function resourceEvidence(frame: FrameTimeline, users: readonly GraphPass[]): string {
  const waits = new Set<string>();
  const handedOn = new Set<GraphPass>();
  for (const [position, later] of users.entries()) {
    for (const earlier of users.slice(0, position)) {
      const wait = earlier.queue !== later.queue && waitBetween(frame, earlier, later);
      if (wait) waits.add(`${later.queue} waits for ${wait.fence} fence ${wait.value}`);
      if (wait || earlier.queue === later.queue) handedOn.add(earlier);
    }
  }
  const last = users.filter((user) => !handedOn.has(user));
  return [...waits, ...last.map(({ queue, signal }) => fenceEvidence(frame, queue, signal))].join('; ');
}

/** The owner and queues of each object in one frame. Times count from the start of its freeze. */
export function ownershipOf(frame: FrameTimeline, graph: readonly GraphPass[]): Ownership[] {
  const { slot, jobs, batches, overflowBytes } = frame;
  const used = queueTypes.filter((queue) => batches.some((batch) => batch.queue === queue));
  const row = (object: string, cpuOwner: string, queues: readonly QueueType[]): Ownership[] =>
    queues.length > 0
      ? [{ object, cpuOwner, queues, evidence: queues.map((queue) => fenceEvidence(frame, queue)).join('; ') }]
      : [];
  const shaderQueues = used.filter((queue) => queue !== 'copy');
  const copyQueue = used.filter((queue) => queue === 'copy');

  const workers = [...new Set(jobs.map(({ worker }) => worker))].sort((a, b) => a - b);
  const allocators = workers.flatMap((worker) =>
    used.flatMap((queue) => {
      const lists = jobs.filter((job) => job.worker === worker && job.queue === queue).length;
      const object = `allocator of slot ${slot}, lending ${lists} list${lists > 1 ? 's' : ''}`;
      return row(object, workerName(worker), lists > 0 ? [queue] : []);
    }),
  );
  const resources = [...new Set(graph.flatMap((pass) => pass.resources))].map((object) => {
    const users = graph.filter((pass) => pass.resources.includes(object));
    const queues = [...new Set(users.map(({ queue }) => queue))];
    return { object, cpuOwner: 'app thread', queues, evidence: resourceEvidence(frame, users) };
  });

  return [
    ...used.flatMap((queue) => row(`${queue} queue and its fence`, 'submit thread', [queue])),
    ...allocators,
    ...row(`descriptor block: ${describeTables(slot)}`, 'each worker, by range', shaderQueues),
    ...row(`constants of slot ${slot}`, 'app thread', shaderQueues),
    ...row('upload ring', 'each worker, by segment', copyQueue),
    ...row('scratch ring', 'each worker, by segment', shaderQueues),
    ...row(`overflow blocks, ${formatMiB(overflowBytes)}`, 'the worker that spilled', overflowBytes > 0 ? used : []),
    ...resources,
  ];
}
