# Native libraries come from the system where it has them, and from a pinned download otherwise.
include(FetchContent)

# On Windows, PATH finds copies that cannot be linked with cmake-js's static C runtime, such as the Vulkan SDK's.
if(WIN32)
  set(SEARCH NO_SYSTEM_ENVIRONMENT_PATH)
endif()

# Compiles a download as static libraries. The function's scope keeps these settings from the addon.
function(build_download name)
  set(BUILD_SHARED_LIBS OFF)
  set(CMAKE_CXX_STANDARD 17)
  # The variables named in ARGN override the library's option() calls.
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
  foreach(option IN LISTS ARGN)
    set(${option} OFF)
  endforeach()
  # The library inherits our MSVC runtime and symbol visibility, and configures under CMake 4.
  set(CMAKE_POLICY_DEFAULT_CMP0091 NEW)
  set(CMAKE_POLICY_DEFAULT_CMP0063 NEW)
  set(CMAKE_POLICY_VERSION_MINIMUM 3.5)
  if(NOT MSVC)
    # Silence third-party warnings. Newer standard libraries no longer include <cstdint> transitively.
    string(APPEND CMAKE_C_FLAGS " -w")
    string(APPEND CMAKE_CXX_FLAGS " -w -include cstdint")
  endif()
  FetchContent_MakeAvailable(${name})
  set(${name}_SOURCE_DIR ${${name}_SOURCE_DIR} PARENT_SCOPE)
endfunction()

add_library(frameplan-glslang INTERFACE)
find_package(glslang CONFIG QUIET ${SEARCH})
if(TARGET glslang::glslang-default-resource-limits)
  target_link_libraries(frameplan-glslang INTERFACE
    glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits)
else()
  FetchContent_Declare(glslang
    URL https://github.com/KhronosGroup/glslang/archive/refs/tags/12.0.0.tar.gz
    URL_HASH SHA256=7cb45842ec1d4b6ea775d624c3d2d8ba9450aa416b0482b0cc7e4fdd399c3d75)
  # The first two would need Python.
  build_download(glslang BUILD_EXTERNAL ENABLE_GLSLANG_BINARIES
    ENABLE_CTEST ENABLE_HLSL ENABLE_OPT ENABLE_PCH ENABLE_SPVREMAPPER OVERRIDE_MSVCCRT)
  if(MINGW)
    # A unity build parses the headers twice, not dozens of times. The parser is separate because of its macros.
    set_target_properties(MachineIndependent SPIRV PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    set_source_files_properties(${glslang_SOURCE_DIR}/glslang/MachineIndependent/glslang_tab.cpp
      TARGET_DIRECTORY MachineIndependent PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  endif()
  # The default limits are otherwise built only with the binaries.
  add_library(glslang-limits STATIC ${glslang_SOURCE_DIR}/StandAlone/ResourceLimits.cpp)
  target_link_libraries(glslang-limits PRIVATE glslang)
  # An installed glslang has this header one folder deeper than its sources do.
  file(CONFIGURE OUTPUT glslang-forward/glslang/SPIRV/GlslangToSpv.h CONTENT "#include <SPIRV/GlslangToSpv.h>\n")
  target_include_directories(frameplan-glslang SYSTEM INTERFACE
    ${glslang_SOURCE_DIR} ${CMAKE_BINARY_DIR}/glslang-forward)
  target_link_libraries(frameplan-glslang INTERFACE SPIRV glslang glslang-limits)
endif()

add_library(frameplan-highway INTERFACE)
find_package(hwy 1.0.3 CONFIG QUIET ${SEARCH})
if(TARGET hwy::hwy)
  target_link_libraries(frameplan-highway INTERFACE hwy::hwy)
else()
  # Run-time dispatch needs one source file, so Highway's own build, with its tests and benchmarks, is left out.
  FetchContent_Declare(highway
    URL https://github.com/google/highway/archive/refs/tags/1.0.3.tar.gz
    URL_HASH SHA256=566fc77315878473d9a6bd815f7de78c73734acdcb745c3dde8579560ac5440e
    SOURCE_SUBDIR hwy)
  build_download(highway)
  add_library(highway-targets STATIC ${highway_SOURCE_DIR}/hwy/targets.cc ${highway_SOURCE_DIR}/hwy/per_target.cc)
  target_include_directories(highway-targets SYSTEM PUBLIC ${highway_SOURCE_DIR})
  target_compile_definitions(highway-targets PUBLIC HWY_STATIC_DEFINE)
  target_link_libraries(frameplan-highway INTERFACE highway-targets)
endif()

if(WIN32)
  add_library(frameplan-spirv-cross INTERFACE)
  foreach(part core glsl hlsl)
    find_package(spirv_cross_${part} CONFIG QUIET ${SEARCH})
  endforeach()
  if(NOT spirv_cross_hlsl_FOUND)
    FetchContent_Declare(spirv_cross
      URL https://github.com/KhronosGroup/SPIRV-Cross/archive/refs/tags/sdk-1.3.239.0.tar.gz
      URL_HASH SHA256=a1695022880e7ef3c2d407647f79876045dc2a3ed012753adc71ead5cc5178ba)
    build_download(spirv_cross SPIRV_CROSS_CLI SPIRV_CROSS_ENABLE_C_API SPIRV_CROSS_ENABLE_CPP SPIRV_CROSS_ENABLE_MSL
      SPIRV_CROSS_ENABLE_REFLECT SPIRV_CROSS_ENABLE_TESTS SPIRV_CROSS_ENABLE_UTIL)
    target_include_directories(frameplan-spirv-cross SYSTEM INTERFACE ${spirv_cross_SOURCE_DIR})
  endif()
  target_link_libraries(frameplan-spirv-cross INTERFACE spirv-cross-hlsl spirv-cross-glsl spirv-cross-core)
endif()

# A server that lacks X11's headers gets no GLFW, and so no window addon.
if(NOT WIN32)
  find_package(X11 QUIET)
endif()
if(WIN32 OR X11_Xrandr_FOUND)
  find_package(glfw3 3.3 CONFIG QUIET ${SEARCH})
endif()
if(NOT glfw3_FOUND AND (WIN32 OR (X11_Xrandr_FOUND AND X11_Xinerama_FOUND AND X11_Xcursor_FOUND AND X11_Xi_FOUND)))
  FetchContent_Declare(glfw
    URL https://github.com/glfw/glfw/archive/refs/tags/3.3.8.tar.gz
    URL_HASH SHA256=f30f42e05f11e5fc62483e513b0488d5bceeab7d9c5da0ffe2252ad81816c713)
  build_download(glfw GLFW_BUILD_DOCS GLFW_BUILD_EXAMPLES GLFW_BUILD_TESTS GLFW_INSTALL)
endif()
