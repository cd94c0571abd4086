#include "scenes/speechless/speechless.h"

Claim speechless_claims(const char *name G_GNUC_UNUSED, const char *head G_GNUC_UNUSED) {
    return CLAIM_NONE;
}

void speechless_read(Draft *draft G_GNUC_UNUSED) {}
