# The CUDA runtime and driver APIs. Any code but 0 is an error, and the destroy calls
# answer null with an error rather than a crash. Device memory counts as a handle:
# the host never reads through it.

# Runtime
- {names: [cudaMalloc, cudaMallocAsync], acquires: "*arg1", fails: nonzero, buffers: ["*arg1"], size: [arg2]}
- {names: [cudaMallocHost, cudaHostAlloc, cudaMallocManaged], kind: memory, acquires: "*arg1", fails: nonzero, buffers: ["*arg1"], size: [arg2]}
- {names: [cudaMallocPitch], acquires: "*arg1", fails: nonzero, writes: [arg2]}
- {names: [cudaMallocArray, cudaStreamCreate, cudaStreamCreateWithFlags, cudaStreamCreateWithPriority, cudaEventCreate, cudaEventCreateWithFlags, cudaGraphCreate,
    cudaIpcOpenMemHandle], acquires: "*arg1", fails: nonzero}
- {names: [cudaFree, cudaFreeAsync, cudaFreeHost, cudaFreeArray, cudaStreamDestroy, cudaEventDestroy, cudaGraphDestroy, cudaGraphExecDestroy],
   releases: arg1, fails: nonzero, on: success, accepts-null: true}
- {names: [cudaIpcCloseMemHandle], releases: arg1, fails: nonzero, on: success, accepts-null: true, counted: true}
- {names: [cudaMemcpy, cudaMemcpyAsync], fails: nonzero, writes: [arg1], buffers: [arg1, arg2], size: [arg3]}
- {names: [cudaMemset, cudaMemsetAsync], fails: nonzero, writes: [arg1], buffers: [arg1], size: [arg3]}
- {names: [cudaStreamSynchronize, cudaStreamQuery, cudaStreamWaitEvent, cudaEventRecord, cudaEventSynchronize, cudaEventQuery, cudaHostUnregister], fails: nonzero}
- {names: [cudaHostRegister], fails: nonzero, keeps: [arg1]}
- {names: [cudaEventElapsedTime], fails: nonzero, writes: [arg1]}

# Driver
- {names: [cuMemAlloc, cuMemAllocManaged, cuMemAllocAsync, cuMemAllocHost, cuMemHostAlloc, cuMemCreate, cuMemAddressReserve, cuCtxCreate, cuStreamCreate,
    cuStreamCreateWithPriority, cuEventCreate, cuModuleLoad, cuModuleLoadData, cuIpcOpenMemHandle], acquires: "*arg1", fails: nonzero}
- {names: [cuMemFree, cuMemFreeAsync, cuMemFreeHost, cuCtxDestroy, cuStreamDestroy, cuEventDestroy, cuModuleUnload], releases: arg1, fails: nonzero, on: success, accepts-null: true}
- {names: [cuMemRelease, cuIpcCloseMemHandle], releases: arg1, fails: nonzero, on: success, accepts-null: true, counted: true}
- {names: [cuStreamSynchronize, cuStreamQuery, cuStreamWaitEvent, cuEventRecord, cuEventSynchronize, cuEventQuery], fails: nonzero}
- {names: [cuCtxSetCurrent, cuCtxPushCurrent], fails: nonzero, keeps: [arg1]}
