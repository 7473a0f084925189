if(NOT EXISTS "${CMAKE_ASC_COMPILER}")
    message(FATAL_ERROR "${CMAKE_ASC_COMPILER} is missing: build or install ascsim first")
endif()
set(CMAKE_ASC_COMPILER_WORKS 1 CACHE INTERNAL "")
