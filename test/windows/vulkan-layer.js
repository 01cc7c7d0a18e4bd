// Wine has no D3D12 debug layer, but it turns D3D12 into Vulkan, whose layer sees wrong states and missing barriers.
import { closeSync, constants, openSync, writeFileSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { run, SetupError } from '../../scripts/setup/commands.js';

const MESSAGE_START = /^(?=\S+\((?:ERROR|WARN|INFO|PERF)\b)/m;
const GREETING = 'Khronos Validation Layer Active';
/** HLSL cannot write a point size, and vkd3d adds none, so no D3D12 program can draw points without this. */
const NO_POINT_SIZE = 'VUID-VkGraphicsPipelineCreateInfo-Vertex-07722(';
const MAX_SHOWN = 10;

/** Throws if the layer's log holds a complaint or, with `mustHaveRun`, no sign that the layer was loaded. */
export function checkLayerLog(log, { mustHaveRun }) {
  const messages = log.split(MESSAGE_START).filter((message) => message.trim());
  const complaints = messages.filter((message) => !/^\S+\(INFO/.test(message) && !message.startsWith(NO_POINT_SIZE));
  if (complaints.length > 0) {
    const firstOfEachKind = new Map(complaints.toReversed().map((message) => [message.split('(')[0], message]));
    const shown = [...firstOfEachKind.values()].slice(0, MAX_SHOWN).join('');
    throw new SetupError(`messages from the Vulkan validation layer under Wine: ${complaints.length}\n${shown}`);
  }
  if (mustHaveRun && !log.includes(GREETING)) throw new SetupError('the Vulkan validation layer did not run');
}

/** Returns the environment that switches the layer on, and `finish`, for when every process that used it is gone. */
export function watchVulkanLayer(scratch) {
  // Each Vulkan instance opens the log anew, which would truncate a plain file.
  const pipe = join(scratch, 'layer-log');
  run('mkfifo', [pipe]);
  const reader = openSync(pipe, constants.O_RDONLY | constants.O_NONBLOCK);
  const keepOpen = openSync(pipe, constants.O_WRONLY);
  const log = text(new Socket({ fd: reader, writable: false }));

  const settings = Object.entries({
    debug_action: 'VK_DBG_LAYER_ACTION_LOG_MSG',
    log_filename: pipe,
    report_flags: 'error,warn,info',
    enables: 'VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT',
  }).map(([name, value]) => `khronos_validation.${name} = ${value}\n`);
  writeFileSync(join(scratch, 'vk_layer_settings.txt'), settings.join(''));

  return {
    environment: { VK_INSTANCE_LAYERS: 'VK_LAYER_KHRONOS_validation', VK_LAYER_SETTINGS_PATH: scratch },
    async finish(options) {
      closeSync(keepOpen);
      checkLayerLog(await log, options);
    },
  };
}
