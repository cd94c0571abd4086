#include "scenes/jam/jam.h"

Claim jam_claims(const char *name G_GNUC_UNUSED, const char *head G_GNUC_UNUSED) {
    return CLAIM_NONE;
}

void jam_read(Draft *draft G_GNUC_UNUSED) {}
