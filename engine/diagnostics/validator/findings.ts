import type { Diagnosis } from '../../common/diagnosis.js';
import { FrameplanError } from '../../common/errors.js';

/** For each rule, its usual cause and where to look. */
const rules = {
  MISSING_QUEUE_WAIT: [
    'Nothing makes one queue wait for the other, so the two uses race, and the picture depends on which wins.',
    'See that both passes declare the resource, and that the Signal is submitted before a Wait for it.',
  ],
  ALLOCATOR_IN_FLIGHT: [
    'The end of a job, or of another frame, was taken for the end of the work on the GPU.',
    "See that the reset follows the fence points of the allocator's own frame slot.",
  ],
  UPLOAD_IN_FLIGHT: [
    'Upload memory is given out again before the fence that follows its reader, so newer bytes may be read.',
    'See which fence value retires the range, and that it was read before the range was freed.',
  ],
  DESCRIPTOR_IN_FLIGHT: [
    "Two frames share a descriptor, so the earlier one may draw with the later one's resources.",
    "See that tables come from the frame's own block, and that a bindless slot comes back only by fence.",
  ],
  RESOURCE_IN_FLIGHT: [
    "The CPU went ahead on one queue's fence, or on none, and that says nothing of the queue that uses the resource.",
    'See that the fence points of all three queues are awaited.',
  ],
  WRONG_STATE: [
    'A transition is missing, or was planned from a history that differs from what was submitted.',
    "Compare the pass's barriers with the last writer's state, mip by mip and layer by layer.",
  ],
  MISSING_UAV_BARRIER: [
    'The state does not change between the two passes, so nothing keeps the GPU from running them together.',
    'See that both passes declare the resource, and that a barrier or the end of a batch lies between them.',
  ],
  MISSING_ALIASING_BARRIER: [
    "The texture shares its memory, and caches may still hold the other texture's writes.",
    'See that its first barrier in every frame is an aliasing barrier with a discard.',
  ],
  LIST_NOT_CLOSED: [
    'A job ended without closing its list.',
    'See that every way out of the recording closes or abandons the list.',
  ],
  QUEUE_DEADLOCK: [
    'The wait names a value that no batch was given, or one whose batch would stand behind it on a shared queue.',
    'Compare the value with those that the frame promised for that fence.',
  ],
} as const;

export type Rule = keyof typeof rules;
export type Evidence = Pick<Diagnosis, 'frame' | 'symptom' | 'gpu' | 'resource'>;

export function finding(code: Rule, evidence: Evidence): FrameplanError {
  const [hypothesis, nextCheck] = rules[code];
  return new FrameplanError(code, evidence.symptom, { diagnosis: { code, ...evidence, hypothesis, nextCheck } });
}
