add_executable(ascsim-worker worker.cpp)
target_link_libraries(ascsim-worker PRIVATE ascsim Boost::json Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(ascsim-worker PRIVATE ../acl/include)
target_compile_options(ascsim-worker PRIVATE -O1)
add_dependencies(ascsim-cc ascsim-worker)

ascsim_expose(kernels/python/asc share/ascsim/python/asc)
ascsim_expose(kernels/python/gdb_tensors.py share/ascsim/gdb/tensors.py)
