export interface WorkerReport {
  jobs: number;
  lists: number;
  draws: number;
  busyMs: number;
}

/** What one frame cost. */
export interface FrameReport {
  /** From the start of the freeze to the return of the last submit, less `slotWaitMs`. */
  cpuMs: number;
  slotWaitMs: number;
  /** The time to freeze, prepare and start the frame, and to handle its submission and its completion. */
  appThreadMs: number;
  /** The sum of the graphics queue's passes. */
  gpuMs: number;
  drawCalls: number;
  /** The opaque and cut-out objects that pass the cameras' culling, and their triangles, summed over the views. */
  instancesDrawn: number;
  trianglesDrawn: number;
  uploadedBytes: number;
  /** What did not fit in a ring. */
  overflowBytes: number;
  perWorker: WorkerReport[];
  /** For each phase, the time during which at least one of its jobs ran. */
  phaseMs: Record<string, number>;
  /** GPU time, by the name of the pass. */
  passMs: Record<string, number>;
  /** The lights that reach a cluster in which a surface is seen, summed over the views. */
  visibleLights: number;
  /** The memory of the targets that live within a frame, and how much more they would need without aliasing. */
  transientBytes: number;
  transientSavedBytes: number;
}
