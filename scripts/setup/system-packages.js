import { ensureAptPackages, hasApt } from './apt.js';

// glslang's CMake package refuses to load without the programs of glslang-tools.
const glslang = ['glslang-dev', 'glslang-tools', 'spirv-tools'];
const libraries = [...glslang, 'libhwy-dev', 'libvulkan-dev', 'libglfw3-dev', 'libxrandr-dev'];
const build = ['g++', 'cmake', 'ninja-build', ...libraries];
// mesa-vulkan-drivers also brings the libraries that the cached lavapipe links to.
const driver = ['libvulkan1', 'mesa-vulkan-drivers'];
const start = [...build, ...driver, 'vulkan-validationlayers'];
const test = [...start, 'xvfb', 'xauth', 'xdotool', 'openbox', 'x11-apps', 'x11-utils'];
const crossBuild = ['g++-mingw-w64-x86-64-posix', 'ccache', 'dpkg-dev'];

/** What each task needs from Debian. */
export const debianPackages = {
  build,
  driver,
  start,
  test: [...test, 'ccache', 'chromium'],
  wine: [...test, 'wine', 'wine64', ...crossBuild],
  pack: [...build, ...crossBuild],
  lint: [...build, 'clang-format', 'clang-tidy'],
};

/** Where there is no apt, the user provides the tools and the native build names any that are missing. */
export function ensureSystemPackages(...tasks) {
  if (hasApt()) ensureAptPackages([...new Set(tasks.flatMap((task) => debianPackages[task]))]);
}
