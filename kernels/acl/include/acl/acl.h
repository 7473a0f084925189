// The host runtime: the part of AscendCL that kernel programs use.
#pragma once

#include "acl/acl_base.h"
#include "acl/acl_mdl.h"
#include "acl/acl_rt.h"
#include "acl/acl_rt_variants.h"
