/* The survival curve: the games still being played at each point, and how the others ended. */
#pragma once

#include "analysis/stats/odds.h"

/* The columns `point`, `games`, `share`, `share_low` and `share_high` come first. Then each way of
 * ending, the commonest first, has three: the share of all games that had ended so, and its bounds.
 * Its key is "ending:NAME", "time", "fault" or "limit", and its heading is its name. */
enum { SURVIVAL_FIRST_WAY = 5, SURVIVAL_WAY_COLUMNS = 3 };

/* A row for each point until no game is left; none if the results do not say when games ended.
 * Ways of ending past `most_ways` are joined as "other". */
Table *figures_survival(const Results *results, int most_ways);

static inline int survival_ways(const Table *survival) {
    return (survival->column_count - SURVIVAL_FIRST_WAY) / SURVIVAL_WAY_COLUMNS;
}

static inline int survival_way_column(int way) {
    return SURVIVAL_FIRST_WAY + way * SURVIVAL_WAY_COLUMNS;
}
