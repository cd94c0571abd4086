/* What players find as they play game after game. */
#pragma once

#include "model/tally.h"

/* Takes every counted game of a batch, in order, a round at a time. With personas it is called on
 * each one's own tally, and takes only the rows of that `persona`; else `persona` is 0. */
static inline void discovery_add(Tally *tally G_GNUC_UNUSED, const Catalog *catalog G_GNUC_UNUSED,
                                 const Rows *rows G_GNUC_UNUSED, int32_t persona G_GNUC_UNUSED,
                                 int32_t career G_GNUC_UNUSED) {}
