// Every record that the instances of an RTL module have been given, kept on disk until a failure needs it.
#pragma once

#include <cstdio>
#include <map>
#include <memory>

#include "models/capi/recording.h"

namespace ascsim::cosim {

// Its calls throw UsageError if the temporary folder is full.
class History {
public:
    using Entry = long;

    void add(std::uint32_t instance, capi::Record record);
    // Oldest first.
    const std::vector<Entry>& of(std::uint32_t instance) { return entries_[instance]; }
    capi::Record read(Entry entry);

private:
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
    std::map<std::uint32_t, std::vector<Entry>> entries_;
    Entry end_ = 0;
    bool has_read_ = false;
};

}  // namespace ascsim::cosim
