#include "scenes/conv/conv.h"

void conv_read(Draft *draft G_GNUC_UNUSED) {}
