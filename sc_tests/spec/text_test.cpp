#include "models/spec/text.h"

#include <gtest/gtest.h>

namespace ascsim {

TEST(Text, NearestIgnoresLetterCase) { EXPECT_EQ(nearest("UB.BNKS", {"l1.banks", "ub.banks", "ub.size"}), "ub.banks"); }

}  // namespace ascsim
