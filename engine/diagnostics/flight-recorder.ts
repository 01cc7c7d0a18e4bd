import type { Diagnosis } from '../common/diagnosis.js';
import type { FrameListener, Recording } from '../frame/app/frame-listener.js';
import type { FramePlan } from '../frame/plan/frame-plan.js';
import type { LogEntry, QueueCall, Reclaim, Sample } from '../frame/plan/submit-messages.js';
import { noFencePoints } from '../graph/state-history.js';
import { evidenceOf } from './frame-costs.js';
import { type GraphPass, passGraphOf } from './pass-graph.js';
import { QueueHistory } from './queue-history.js';
import { SpikeDetector } from './spike-detector.js';
import { type FrameTimeline, startTimeline, type TimedSubmit } from './timeline.js';

export const FRAMES_KEPT = 600;
/** Frames of very many jobs are dropped sooner. */
const JOBS_KEPT = 250_000;
export const DIAGNOSES_KEPT = 50;

interface LiveFrame {
  timeline: FrameTimeline;
  plan: FramePlan;
}

const withoutAbsent = <Part extends object>(part: Part | undefined) =>
  Object.fromEntries(Object.entries(part ?? {}).filter(([, value]) => value !== undefined));

/** Keeps the timelines of a run's last frames, and its last diagnoses with their frames. App thread. */
export class FlightRecorder implements FrameListener {
  /** Counts the whole run, including diagnoses that are no longer kept. */
  diagnosisCount = 0;
  private readonly diagnosed: { diagnosis: Diagnosis; timeline: FrameTimeline | undefined }[] = [];
  private readonly timelines: FrameTimeline[] = [];
  private jobCount = 0;
  private overflowBytes = 0;
  /** The newest frame of each slot. It holds the frame's declarations, which the timelines do not. */
  private readonly slots: LiveFrame[] = [];
  private readonly submits: TimedSubmit[] = [];
  private presentCalls: QueueCall[] = [];
  private reclaims: Reclaim[] = [];
  /** The samples since the oldest frame in flight started. */
  private samples: Sample[] = [];
  private unassigned: Sample[] = [];
  private readonly queues = new QueueHistory();
  private readonly detector = new SpikeDetector();

  constructor(private readonly onSpike?: (diagnosis: Diagnosis) => void) {}

  get diagnoses(): Diagnosis[] {
    return this.diagnosed.map(({ diagnosis }) => diagnosis);
  }

  /** Oldest first. */
  get frames(): FrameTimeline[] {
    const kept = new Set([...this.diagnosed.flatMap(({ timeline }) => timeline ?? []), ...this.timelines]);
    const frames = [...kept].sort((a, b) => a.number - b.number);
    const last = frames.pop();
    return last ? [...frames, { ...last, samples: [...last.samples, ...this.unassigned] }] : [];
  }

  /** The passes of that frame if it is the newest of its slot, and otherwise those of the last frame. */
  graphOf(number?: number): { frame: FrameTimeline; passes: GraphPass[] } | undefined {
    const live = this.liveFrame(number) ?? this.liveFrame(this.timelines.at(-1)?.number);
    return live && { frame: live.timeline, passes: passGraphOf(live.plan) };
  }

  /** Keeps a finding of the validator, and returns it with whatever its frame's timeline adds. */
  addFinding(finding: Diagnosis): Diagnosis {
    const timeline = this.timelines.find(({ number }) => number === finding.frame);
    const evidence = timeline && evidenceOf(timeline);
    const diagnosis = {
      ...finding,
      cpu: { ...evidence?.cpu, ...withoutAbsent(finding.cpu) },
      gpu: { ...evidence?.gpu, ...withoutAbsent(finding.gpu) },
    };
    this.keep(diagnosis, timeline);
    return diagnosis;
  }

  logged(entries: readonly LogEntry[]): void {
    for (const entry of entries) {
      if (entry.type === 'sample') for (const list of [this.samples, this.unassigned]) list.push(entry);
      else if (entry.type === 'reclaim') this.reclaims.push(entry);
      else if (entry.type === 'overflow') this.overflowBytes = entry.bytes;
      else if (entry.type === 'present') this.presentCalls.push(entry);
      else this.submits.push({ ...entry, completed: this.samples.at(-1)?.completed ?? noFencePoints() });
    }
  }

  recorded(recording: Recording): void {
    const { plan } = recording;
    // One frame records at a time, so all the submits so far belong to this frame.
    const timeline = startTimeline(recording, this.submits.splice(0), this.slots[plan.slot]?.timeline);
    [timeline.overflowBytes, this.overflowBytes] = [this.overflowBytes, 0];
    this.slots[timeline.slot] = { timeline, plan };
    this.timelines.push(timeline);
    this.jobCount += timeline.jobs.length;
    while (this.timelines.length > FRAMES_KEPT || this.jobCount > JOBS_KEPT) {
      this.jobCount -= this.timelines.shift()?.jobs.length ?? 0;
    }
  }

  completed(number: number, gpuTimes: Float64Array): void {
    const live = this.liveFrame(number);
    if (!live) return;
    const { timeline, plan } = live;
    for (const batch of timeline.batches) batch.run = this.queues.place(batch, gpuTimes, this.samples);
    timeline.reclaim = this.reclaims.find(({ frame }) => frame >= number);
    timeline.presentCalls = this.presentCalls.filter(({ frame }) => frame === number);
    timeline.samples = this.unassigned;
    this.unassigned = [];
    this.reclaims = this.reclaims.filter(({ frame }) => frame > number);
    this.presentCalls = this.presentCalls.filter(({ frame }) => frame > number);
    // Keep the newest sample, since a sample is taken only when something changes.
    this.samples = this.samples.filter(
      (sample) => sample.at >= timeline.dispatch.start || sample === this.samples.at(-1),
    );

    const diagnosis = this.detector.examine(timeline, () => passGraphOf(plan));
    if (!diagnosis) return;
    this.keep(diagnosis, timeline);
    this.onSpike?.(diagnosis);
  }

  private liveFrame(number: number | undefined): LiveFrame | undefined {
    return this.slots.find(({ timeline }) => timeline.number === number);
  }

  private keep(diagnosis: Diagnosis, timeline: FrameTimeline | undefined): void {
    this.diagnosisCount++;
    if (this.diagnosed.push({ diagnosis, timeline }) > DIAGNOSES_KEPT) this.diagnosed.shift();
  }
}
