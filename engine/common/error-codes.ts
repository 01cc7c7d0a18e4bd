/** What to do about each error. */
export const remedies = {
  ALLOCATOR_IN_FLIGHT: 'Reset an allocator only after the fence that follows its lists has completed.',
  ADDON_MISSING: 'Run `npx frameplan doctor --fix`, which builds the addon from source.',
  BACKEND_UNAVAILABLE:
    'Install a graphics driver for it, choose another back end, or run `npx frameplan doctor --fix`.',
  BAD_ARGUMENT: 'Correct the value.',
  BAD_GRAPH: "Correct the pass's declared reads and writes.",
  BAD_MODEL: 'Export the file again, or check it with the Khronos glTF Validator.',
  BAD_PACKET: 'Correct the command that the pass records.',
  BUNDLED:
    'Mark `frameplan` and `frameplan/*` as external in the bundler. `npx frameplan ship` makes a folder for players.',
  DESCRIPTOR_IN_FLIGHT: 'Rewrite a descriptor only after the fence that follows its last reader has completed.',
  DEVICE_LOST:
    'Dispose of the engine and create a new one. On Direct3D 12, first dispose of every engine on the adapter.',
  DISPOSED: 'Create a new one.',
  DRIVER_FAILED: 'Run with validation on to see what the driver objects to.',
  FORBIDDEN_URI: 'Put the file beside the model, or allow its folder with `allowFolders` or `--allow-folder`.',
  JOB_FAILED: 'Correct the pass or system. The engine goes on with the next frame.',
  JOB_TIMED_OUT: 'Correct the pass or system, or raise `jobTimeoutMs`. The engine goes on with the next frame.',
  LIMIT_EXCEEDED: 'Stay within the limit.',
  LIST_NOT_CLOSED: 'Close a list before it is executed, and before its allocator opens another.',
  LOST_WORK: 'Mend what made the earlier frame fail, and draw again. The engine goes on with the next frame.',
  MISSING_ALIASING_BARRIER: 'Give a texture that shares memory an aliasing barrier each time it becomes active.',
  MISSING_QUEUE_WAIT: 'Submit the earlier work and its Signal first, then make the other queue wait for that value.',
  MISSING_UAV_BARRIER: 'Put a barrier between a write and the next pass that uses the resource in the same state.',
  NESTED_CALL: 'Make the call before or after the frame. For a second camera in the same frame, use `views`.',
  NO_ADAPTER:
    'Install a driver with Direct3D 12 binding tier 2, or Vulkan 1.3 and descriptor indexing. ' +
    'Without a GPU, `npx frameplan doctor --fix` fetches a software driver.',
  NO_WINDOW: 'Run on a desktop, or render headless.',
  OUT_OF_MEMORY: 'Use a smaller picture, or dispose of what is no longer needed. The engine can go on.',
  QUEUE_DEADLOCK: 'Wait only for a fence value whose Signal has been submitted.',
  READ_FAILED: "Check the path, and keep a model's buffers and images together with it.",
  RESOURCE_IN_FLIGHT: 'Destroy or read a resource only after the fence of every queue that uses it has completed.',
  SHADER_FAILED: 'Correct the shader.',
  STALE_HANDLE: 'Use an object only with the engine that made it, and not after it is destroyed.',
  THREAD_DIED: 'Look for a pass or system that exits or runs out of memory.',
  UNDECLARED_ACCESS: "Add the resource to the pass's `uses`.",
  UNSUPPORTED_MODEL: 'Export it as glTF 2.0, with only the extensions that docs/gltf.md lists.',
  UPLOAD_IN_FLIGHT: 'Reuse upload memory only after the fence that follows its reader has completed.',
  UPLOAD_OVERFLOW: 'Spread the uploads over more frames.',
  VALIDATION_FAILED: 'The findings name the objects and the rule that was broken.',
  WRITE_FAILED: 'Name a file in a folder that exists and can be written.',
  WRONG_STATE: 'Transition each mip and layer from the state that it is in to the state that its use needs.',
  WRONG_THREAD: 'Workers record into their own lists, and only the submit thread touches a queue.',
} as const;

export type ErrorCode = keyof typeof remedies;
