// The release of the vendor's kit whose interface ascsim has. Kernels choose their headers by it.
#pragma once

#define ASC_DEVKIT_MAJOR 9
#define ASC_DEVKIT_MINOR 1
#define ASC_DEVKIT_PATCH 0
