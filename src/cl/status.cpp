#include "cl/status.h"

#include <algorithm>

#include "core/fail.h"

namespace easel::cl {
namespace {

struct Status {
    cl_int code;
    std::string_view name;
    std::string_view cause;
};

constexpr auto statuses = std::to_array<Status>({
    {CL_DEVICE_NOT_FOUND, "CL_DEVICE_NOT_FOUND", "the platform has no device of that type"},
    {CL_DEVICE_NOT_AVAILABLE, "CL_DEVICE_NOT_AVAILABLE", "another process has the device to itself"},
    {CL_COMPILER_NOT_AVAILABLE, "CL_COMPILER_NOT_AVAILABLE", "the driver was installed without its compiler"},
    {CL_MEM_OBJECT_ALLOCATION_FAILURE, "CL_MEM_OBJECT_ALLOCATION_FAILURE", "the device is out of memory"},
    {CL_OUT_OF_RESOURCES, "CL_OUT_OF_RESOURCES",
     "a kernel used a bad address, or needs more registers, local or constant memory than there is"},
    {CL_OUT_OF_HOST_MEMORY, "CL_OUT_OF_HOST_MEMORY", "the host is out of memory"},
    {CL_PROFILING_INFO_NOT_AVAILABLE, "CL_PROFILING_INFO_NOT_AVAILABLE", "the command has not finished"},
    {CL_MEM_COPY_OVERLAP, "CL_MEM_COPY_OVERLAP", "the source and the target overlap"},
    {CL_IMAGE_FORMAT_MISMATCH, "CL_IMAGE_FORMAT_MISMATCH", "the two images differ in format"},
    {CL_IMAGE_FORMAT_NOT_SUPPORTED, "CL_IMAGE_FORMAT_NOT_SUPPORTED",
     "the device lacks this image format; four channels work everywhere"},
    {CL_BUILD_PROGRAM_FAILURE, "CL_BUILD_PROGRAM_FAILURE", "the source has errors"},
    {CL_MAP_FAILURE, "CL_MAP_FAILURE", "the host has no room to map the memory"},
    {CL_MISALIGNED_SUB_BUFFER_OFFSET, "CL_MISALIGNED_SUB_BUFFER_OFFSET",
     "the offset is not a multiple of the device's alignment"},
    {CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST",
     "an earlier command failed"},
    {CL_COMPILE_PROGRAM_FAILURE, "CL_COMPILE_PROGRAM_FAILURE", "the source has errors"},
    {CL_LINKER_NOT_AVAILABLE, "CL_LINKER_NOT_AVAILABLE", "the driver was installed without its linker"},
    {CL_LINK_PROGRAM_FAILURE, "CL_LINK_PROGRAM_FAILURE", "a function is missing, or defined twice"},
    {CL_DEVICE_PARTITION_FAILED, "CL_DEVICE_PARTITION_FAILED", "the device cannot be divided that way"},
    {CL_KERNEL_ARG_INFO_NOT_AVAILABLE, "CL_KERNEL_ARG_INFO_NOT_AVAILABLE",
     "the program was not built from source with -cl-kernel-arg-info"},
    {CL_INVALID_VALUE, "CL_INVALID_VALUE", "a size, offset or flag is out of range"},
    {CL_INVALID_DEVICE_TYPE, "CL_INVALID_DEVICE_TYPE", "there is no such type of device"},
    {CL_INVALID_PLATFORM, "CL_INVALID_PLATFORM", "the platform is not one that the loader listed"},
    {CL_INVALID_DEVICE, "CL_INVALID_DEVICE", "the device is not one of devices(), or not this context's"},
    {CL_INVALID_CONTEXT, "CL_INVALID_CONTEXT", "objects from different contexts were mixed, or one was moved from"},
    {CL_INVALID_QUEUE_PROPERTIES, "CL_INVALID_QUEUE_PROPERTIES", "the device lacks that kind of queue"},
    {CL_INVALID_COMMAND_QUEUE, "CL_INVALID_COMMAND_QUEUE",
     "an earlier kernel used a bad address, or the object was moved from"},
    {CL_INVALID_HOST_PTR, "CL_INVALID_HOST_PTR", "the host pointer does not agree with the flags"},
    {CL_INVALID_MEM_OBJECT, "CL_INVALID_MEM_OBJECT", "the buffer or image was moved from, or is of another context"},
    {CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "CL_INVALID_IMAGE_FORMAT_DESCRIPTOR",
     "the device lacks this image format; four channels work everywhere"},
    {CL_INVALID_IMAGE_SIZE, "CL_INVALID_IMAGE_SIZE", "the image is larger than the device allows"},
    {CL_INVALID_SAMPLER, "CL_INVALID_SAMPLER", "the sampler was moved from, or is of another context"},
    {CL_INVALID_BINARY, "CL_INVALID_BINARY",
     "the binary is for another device, or the code calls a function that is not defined"},
    {CL_INVALID_BUILD_OPTIONS, "CL_INVALID_BUILD_OPTIONS", "the compiler does not know one of the options"},
    {CL_INVALID_PROGRAM, "CL_INVALID_PROGRAM", "the program was moved from"},
    {CL_INVALID_PROGRAM_EXECUTABLE, "CL_INVALID_PROGRAM_EXECUTABLE", "the program was not built for this device"},
    {CL_INVALID_KERNEL_NAME, "CL_INVALID_KERNEL_NAME", "the program has no kernel of that name"},
    {CL_INVALID_KERNEL_DEFINITION, "CL_INVALID_KERNEL_DEFINITION", "the kernel's signature differs between devices"},
    {CL_INVALID_KERNEL, "CL_INVALID_KERNEL", "the executor was moved from"},
    {CL_INVALID_ARG_INDEX, "CL_INVALID_ARG_INDEX", "the kernel has fewer arguments"},
    {CL_INVALID_ARG_VALUE, "CL_INVALID_ARG_VALUE", "the kernel declares another kind of argument there"},
    {CL_INVALID_ARG_SIZE, "CL_INVALID_ARG_SIZE",
     "the value's size is not that of the type declared; a 3-vector is as large as a 4-vector"},
    {CL_INVALID_KERNEL_ARGS, "CL_INVALID_KERNEL_ARGS", "an argument was not set"},
    {CL_INVALID_WORK_DIMENSION, "CL_INVALID_WORK_DIMENSION", "a range has one to three dimensions"},
    {CL_INVALID_WORK_GROUP_SIZE, "CL_INVALID_WORK_GROUP_SIZE",
     "the work-group is too large for this kernel, or is not its reqd_work_group_size"},
    {CL_INVALID_WORK_ITEM_SIZE, "CL_INVALID_WORK_ITEM_SIZE", "one side of the work-group is past the device's limit"},
    {CL_INVALID_GLOBAL_OFFSET, "CL_INVALID_GLOBAL_OFFSET",
     "the offset plus the size is more than the device can count"},
    {CL_INVALID_EVENT_WAIT_LIST, "CL_INVALID_EVENT_WAIT_LIST", "an event to wait for was released"},
    {CL_INVALID_EVENT, "CL_INVALID_EVENT", "the event was released"},
    {CL_INVALID_OPERATION, "CL_INVALID_OPERATION", "the device lacks this feature, or the object's access forbids it"},
    {CL_INVALID_GL_OBJECT, "CL_INVALID_GL_OBJECT", "the OpenGL object has no storage"},
    {CL_INVALID_BUFFER_SIZE, "CL_INVALID_BUFFER_SIZE", "the buffer is empty, or larger than the device allows"},
    {CL_INVALID_MIP_LEVEL, "CL_INVALID_MIP_LEVEL", "the texture has no such level"},
    {CL_INVALID_GLOBAL_WORK_SIZE, "CL_INVALID_GLOBAL_WORK_SIZE",
     "the range is empty, or more than the device can count"},
    {CL_INVALID_PROPERTY, "CL_INVALID_PROPERTY", "a property is unknown or repeated"},
    {CL_INVALID_IMAGE_DESCRIPTOR, "CL_INVALID_IMAGE_DESCRIPTOR", "the image's size or pitch does not suit its type"},
    {CL_INVALID_COMPILER_OPTIONS, "CL_INVALID_COMPILER_OPTIONS", "the compiler does not know one of the options"},
    {CL_INVALID_LINKER_OPTIONS, "CL_INVALID_LINKER_OPTIONS", "the linker does not know one of the options"},
    {CL_INVALID_DEVICE_PARTITION_COUNT, "CL_INVALID_DEVICE_PARTITION_COUNT", "the device has too few compute units"},
    // Those of later versions, the loader and vendors.
    {-69, "CL_INVALID_PIPE_SIZE", "the pipe is empty, or larger than the device allows"},
    {-70, "CL_INVALID_DEVICE_QUEUE", "the argument is not a queue on the device"},
    {-71, "CL_INVALID_SPEC_ID", "the module has no such specialization constant"},
    {-72, "CL_MAX_SIZE_RESTRICTION_EXCEEDED", "the argument is larger than the kernel allows"},
    {-1001, "CL_PLATFORM_NOT_FOUND_KHR", "no OpenCL driver is installed"},
    {-9999, "NVIDIA's own status", "a kernel used a bad address"},
});

Status find_status(cl_int code) {
    const auto* found = std::ranges::find(statuses, code, &Status::code);
    return found != statuses.end() ? *found : Status{code, "an unknown status", "one that the driver's manual lists"};
}

}  // namespace

std::string status_name(cl_int status) { return fmt::format("{} ({})", find_status(status).name, status); }

void check(cl_int status, std::string_view call) {
    if (status == CL_SUCCESS) return;
    throw StatusError(
        fmt::format("{} failed with {}; the likely cause: {}", call, status_name(status), find_status(status).cause),
        status);
}

}  // namespace easel::cl
