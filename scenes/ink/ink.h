#pragma once

#include "scenes/dialogue/draft.h"

void ink_read(Draft *draft);
