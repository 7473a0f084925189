// Rules, as observers.
#include "models/isa/observer.h"
