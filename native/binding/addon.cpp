// The entry point, which runs once on every thread that loads the addon.
#include <cstring>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "binding/exports.h"
#include "kernels/cull.h"

namespace frameplan {
namespace {

struct ThreadState {
  ThreadId id = 0;
  // (code, detail) => FrameplanError
  Napi::FunctionReference makeError;
  kernels::Culler culler;
};

[[noreturn]] void raise(Napi::Env env, ErrorCode code, const char* detail) {
  const Napi::FunctionReference& makeError = env.GetInstanceData<ThreadState>()->makeError;
  if (makeError.IsEmpty()) throw Napi::Error::New(env, nameOf(code) + ": " + detail);
  throw Napi::Error(env, makeError.Call({Napi::String::New(env, nameOf(code)), Napi::String::New(env, detail)}));
}

Napi::Value setErrorFactory(const Napi::CallbackInfo& info) {
  if (!info[0].IsFunction()) raise(info.Env(), ErrorCode::kBadArgument, "the error factory must be a function");
  info.Env().GetInstanceData<ThreadState>()->makeError = Napi::Persistent(info[0].As<Napi::Function>());
  return info.Env().Undefined();
}

// Only glibc has a heap for each thread.
Napi::Value trimHeap(const Call& call) {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
  return call.env().Undefined();
}

Napi::Object initialize(Napi::Env env, Napi::Object target) {
  static std::atomic<ThreadId> lastThread = 0;
  const ThreadId thread = ++lastThread;
  env.SetInstanceData(new ThreadState{.id = thread});
  env.AddCleanupHook([thread] {
    retireAllocatorsOf(thread);
    destroyDevicesOf(thread);
  });

  target.Set("setErrorFactory", Napi::Function::New(env, setErrorFactory));
  Exports exports(target);
  exports.add("trimHeap", trimHeap);
  exportDeviceCalls(exports);
  exportResourceCalls(exports);
  exportPipelineCalls(exports);
  exportListCalls(exports);
  exportQueueCalls(exports);
  exportDoorbellCalls(exports);
  exportFenceCallbacks(exports);
  exportSwapChainCalls(exports);
  exportKernelCalls(exports);
  exportAnimationCalls(exports);
  return target;
}

}  // namespace

ThreadId Call::thread() const { return env().GetInstanceData<ThreadState>()->id; }

kernels::Culler& Call::culler() const { return env().GetInstanceData<ThreadState>()->culler; }

Napi::Value Call::bytes(std::span<const std::byte> contents) const {
  auto array = Napi::Uint8Array::New(env(), contents.size());
  if (!contents.empty()) std::memcpy(array.Data(), contents.data(), contents.size());
  return array;
}

Napi::Value Call::strings(const std::vector<std::string>& values) const {
  auto array = Napi::Array::New(env());
  for (const std::string& value : values) array.Set(array.Length(), value);
  return array;
}

void Exports::add(const char* name, Napi::Value (*function)(const Call&)) {
  const auto guarded = [function](const Napi::CallbackInfo& info) {
    try {
      return function(Call(info));
    } catch (const Napi::Error&) {
      throw;
    } catch (const Error& error) {
      raise(info.Env(), error.code(), error.what());
    } catch (const std::bad_alloc&) {
      raise(info.Env(), ErrorCode::kOutOfMemory, "the process is out of memory");
    } catch (const std::exception& error) {
      raise(info.Env(), ErrorCode::kDriverFailed, error.what());
    }
  };
  target_.Set(name, Napi::Function::New(target_.Env(), guarded, name));
}

}  // namespace frameplan

using frameplan::initialize;
NODE_API_MODULE(frameplan, initialize)
