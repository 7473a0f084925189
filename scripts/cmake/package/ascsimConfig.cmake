# find_package(ascsim), after project(): the target ascsim::model, for a program with its own sc_main.
find_package(ASC REQUIRED PATHS "${ascsim_DIR}/../ASC" NO_DEFAULT_PATH)
include(AscsimModel)
