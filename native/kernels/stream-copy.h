#pragma once

#include <cstddef>

namespace frameplan::kernels {

// As memcpy, for memory that the CPU will not read again. Its stores bypass the cache, so the destination is not read
// first and evicts nothing. They are ordered before the thread's later stores.
void streamCopy(void* to, const void* from, size_t size);

}  // namespace frameplan::kernels
