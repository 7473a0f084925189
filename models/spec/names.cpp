#include "models/spec/names.h"

namespace ascsim {

const char* name_of(Space space) {
    static constexpr const char* kNames[] = {"GM",
                                             "UB",
                                             "L1",
                                             "L0A",
                                             "L0B",
                                             "L0C",
                                             "BiasTable",
                                             "FixPipe buffer",
                                             "L0A scales",
                                             "L0B scales",
                                             "SSBuffer",
                                             "SPR",
                                             "UB of vector core 1",
                                             "no memory"};
    return kNames[index_of(space)];
}

const char* key_of(Space space) {
    static constexpr const char* kKeys[] = {"gm", "ub",        "l1",        "l0a",      "l0b", "l0c", "bt",
                                            "fb", "l0a_scale", "l0b_scale", "ssbuffer", "spr", "ub1", "none"};
    return kKeys[index_of(space)];
}

const char* name_of(Pipe pipe) {
    static constexpr const char* kNames[] = {"S", "V", "M", "MTE1", "MTE2", "MTE3", "FIX", "none"};
    return kNames[index_of(pipe)];
}

const char* name_of(Position position) {
    static constexpr const char* kNames[] = {"GM",  "A1",    "A2",     "B1",      "B2",  "C1",   "C2",        "CO1",
                                             "CO2", "VECIN", "VECOUT", "VECCALC", "SPM", "TSCM", "C2PIPE2GM", "none"};
    return kNames[index_of(position)];
}

const char* name_of(CoreKind kind) {
    static constexpr const char* kNames[] = {"AI Core", "cube core", "vector core"};
    return kNames[index_of(kind)];
}

}  // namespace ascsim
