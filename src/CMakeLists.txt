foreach(module core io gl gui cu interop plugin compile backend engine control present record studio)
  add_subdirectory(${module})
endforeach()
