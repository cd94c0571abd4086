/* The answer of `foretell`, as text, CSV, JSON or a picture. */
#pragma once

#include "analysis/foretell/histories.h"
#include "analysis/show/table.h"
#include "analysis/show/wording.h"
#include "model/program/options.h"

typedef struct {
    const Histories *histories;
    const Options *options;
    int32_t fate; /* that was asked about, or EVERY_FATE */
    Table *signs;
    GPtrArray *settling; /* of Table: the ending's, and then each tracked value's */
} Foretelling;

/* It borrows its arguments. */
Foretelling *foretelling_new(const Histories *histories, const Options *options, int32_t fate);
void foretelling_free(Foretelling *foretelling);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Foretelling, foretelling_free)

void foretelling_print(const Foretelling *foretelling, bool all, TextOut out);
json_t *foretelling_to_json(const Foretelling *foretelling);
/* As plots_design. */
GPtrArray *foretelling_pictures(const Foretelling *foretelling);
