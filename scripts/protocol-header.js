// Turns the compiled protocol table into the C++ header. CMake runs it: node protocol-header.js OUTPUT
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import {
  blockSideOf,
  enumerations,
  flagSets,
  formats,
  limits,
  packets,
  sceneLayout,
  tableRanges,
} from '../dist/engine/gpu/protocol.js';

const capitalized = (name) => name[0].toUpperCase() + name.slice(1);
const pascalCase = (name) =>
  name === name.toUpperCase() ? name.toLowerCase().split('_').map(capitalized).join('') : capitalized(name);
const constantName = (name) => `k${pascalCase(name)}`;

const enumeration = ([type, names]) => `
enum class ${type} : uint32_t { ${names.map(constantName).join(', ')} };
template <> struct EnumNames<${type}> {
  static constexpr std::array<std::string_view, ${names.length}> kValues = {${names.map((name) => `"${name}"`).join(', ')}};
};`;

const flagSet = ([type, names]) => `
struct ${type} {
${names.map((name, bit) => `  static constexpr uint32_t ${constantName(name)} = ${1 << bit};`).join('\n')}
  static constexpr std::array<std::string_view, ${names.length}> kNames = {${names.map((name) => `"${name}"`).join(', ')}};
};`;

const field = (declaration) => {
  const [name, type] = declaration.split(':');
  return `${type === 'f32' ? 'float' : 'uint32_t'} ${name};`;
};
const packet = ([name, fields]) => `struct ${capitalized(name)}Packet { ${fields.map(field).join(' ')} };`;

const constants = ([space, values]) => `
namespace ${space} {
${Object.entries(values)
  .map(([name, value]) => `inline constexpr uint32_t ${constantName(name)} = ${value};`)
  .join('\n')}
}  // namespace ${space}`;

const header = `// Generated from engine/gpu/protocol.ts.
#pragma once
#include <array>
#include <cstdint>
#include <string_view>

namespace frameplan {
template <class Enum> struct EnumNames;
${Object.entries({ ...enumerations, Format: Object.keys(formats), Opcode: Object.keys(packets) })
  .map(enumeration)
  .join('\n')}
${Object.entries(flagSets).map(flagSet).join('\n')}

inline constexpr std::array<uint32_t, ${Object.keys(formats).length}> kBlockBytes = {${Object.values(formats).join(', ')}};
inline constexpr std::array<uint32_t, ${Object.keys(formats).length}> kBlockSides = {${Object.keys(formats).map(blockSideOf).join(', ')}};
${Object.entries({ limits, layout: sceneLayout }).map(constants).join('\n')}

namespace table {
struct Range {
  uint32_t first;
  uint32_t count;
  constexpr bool holds(uint32_t binding) const { return binding >= first && binding < first + count; }
};
${Object.entries(tableRanges)
  .map(([name, range]) => `inline constexpr Range ${constantName(name)} = {${range.join(', ')}};`)
  .join('\n')}
inline constexpr uint32_t kSize = ${Object.values(tableRanges).reduce((sum, [, count]) => sum + count, 0)};
}  // namespace table

${Object.entries(packets).map(packet).join('\n')}

#define FRAMEPLAN_FOR_EACH_PACKET(X) ${Object.keys(packets)
  .map((name) => `X(${capitalized(name)})`)
  .join(' ')}
}  // namespace frameplan
`;

// An untouched header keeps the native build incremental.
const output = process.argv[2];
if (!existsSync(output) || readFileSync(output, 'utf8') !== header) {
  mkdirSync(dirname(output), { recursive: true });
  writeFileSync(output, header);
}
