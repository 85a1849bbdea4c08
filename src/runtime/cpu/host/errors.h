#pragma once

// The errors of the CUDA runtime, with its names and numbers.

#define EASEL_ERRORS(X)                                                                                     \
    X(cudaSuccess, 0, "no error")                                                                           \
    X(cudaErrorInvalidValue, 1, "invalid argument")                                                         \
    X(cudaErrorMemoryAllocation, 2, "out of memory")                                                        \
    X(cudaErrorInitializationError, 3, "initialization error")                                              \
    X(cudaErrorInvalidConfiguration, 9, "invalid configuration argument")                                   \
    X(cudaErrorInvalidPitchValue, 12, "invalid pitch argument")                                             \
    X(cudaErrorInvalidSymbol, 13, "invalid device symbol")                                                  \
    X(cudaErrorInvalidChannelDescriptor, 20, "invalid channel descriptor")                                  \
    X(cudaErrorInvalidFilterSetting, 26, "linear filtering not supported for non-float type")               \
    X(cudaErrorInsufficientDriver, 35, "the driver is too old")                                             \
    X(cudaErrorNoDevice, 100, "no CUDA-capable device is detected")                                         \
    X(cudaErrorInvalidDevice, 101, "invalid device ordinal")                                                \
    X(cudaErrorInvalidResourceHandle, 400, "invalid resource handle")                                       \
    X(cudaErrorNotReady, 600, "device not ready")                                                           \
    X(cudaErrorIllegalAddress, 700, "an illegal memory access was encountered")                             \
    X(cudaErrorLaunchFailure, 719, "unspecified launch failure")                                            \
    X(cudaErrorNotSupported, 801, "the CPU back end has no layered or cube arrays, and no padded textures") \
    X(cudaErrorUnknown, 999, "unknown error")

#define EASEL_ENUMERATOR(name, number, text) name = (number),
enum cudaError {
    EASEL_ERRORS(EASEL_ENUMERATOR)
    // These never occur here. Thrust names them all.
    cudaErrorCudartUnloading = 4,
    cudaErrorProfilerDisabled = 5,
    cudaErrorInvalidTexture = 18,
    cudaErrorInvalidTextureBinding = 19,
    cudaErrorInvalidMemcpyDirection = 21,
    cudaErrorInvalidNormSetting = 27,
    cudaErrorDuplicateVariableName = 43,
    cudaErrorDuplicateTextureName = 44,
    cudaErrorDuplicateSurfaceName = 45,
    cudaErrorDevicesUnavailable = 46,
    cudaErrorIncompatibleDriverContext = 49,
    cudaErrorMissingConfiguration = 52,
    cudaErrorLaunchMaxDepthExceeded = 65,
    cudaErrorLaunchFileScopedTex = 66,
    cudaErrorLaunchFileScopedSurf = 67,
    cudaErrorSyncDepthExceeded = 68,
    cudaErrorInvalidDeviceFunction = 98,
    cudaErrorStartupFailure = 127,
    cudaErrorInvalidKernelImage = 200,
    cudaErrorMapBufferObjectFailed = 205,
    cudaErrorUnmapBufferObjectFailed = 206,
    cudaErrorNoKernelImageForDevice = 209,
    cudaErrorECCUncorrectable = 214,
    cudaErrorUnsupportedLimit = 215,
    cudaErrorDeviceAlreadyInUse = 216,
    cudaErrorPeerAccessUnsupported = 217,
    cudaErrorSharedObjectSymbolNotFound = 302,
    cudaErrorSharedObjectInitFailed = 303,
    cudaErrorOperatingSystem = 304,
    cudaErrorLaunchOutOfResources = 701,
    cudaErrorLaunchTimeout = 702,
    cudaErrorPeerAccessAlreadyEnabled = 704,
    cudaErrorPeerAccessNotEnabled = 705,
    cudaErrorSetOnActiveProcess = 708,
    cudaErrorAssert = 710,
    cudaErrorTooManyPeers = 711,
    cudaErrorHostMemoryAlreadyRegistered = 712,
    cudaErrorHostMemoryNotRegistered = 713,
    cudaErrorNotPermitted = 800,
};
#undef EASEL_ENUMERATOR
using cudaError_t = cudaError;
