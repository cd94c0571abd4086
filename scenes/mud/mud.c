#include "scenes/mud/mud.h"

Claim mud_claims(const char *name G_GNUC_UNUSED, const char *head G_GNUC_UNUSED) {
    return CLAIM_NONE;
}

void mud_read(Draft *draft G_GNUC_UNUSED) {}
