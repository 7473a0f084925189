# include(AscsimModel), after find_package(ASC) and project(): the target ascsim::model, for a program with its own
# sc_main. It must find the SystemC that ascsim was built with.
include_guard()
find_path(SYSTEMC_INCLUDE_DIR systemc HINTS ENV SYSTEMC_HOME PATH_SUFFIXES include REQUIRED)
find_library(SYSTEMC_LIBRARY systemc HINTS ENV SYSTEMC_HOME PATH_SUFFIXES lib lib-linux64 REQUIRED)
add_library(ascsim::model INTERFACE IMPORTED)
set_target_properties(ascsim::model PROPERTIES
    INTERFACE_LINK_LIBRARIES "ascendcl;${SYSTEMC_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "$<$<COMPILE_LANGUAGE:CXX>:${SYSTEMC_INCLUDE_DIR}>")
