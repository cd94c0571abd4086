#include "sim/batch/condition_counts.h"

#include "sim/search/trace.h"

/* A mark is the number of the latest game in which something happened, plus one. */
typedef struct {
    int64_t asked, was[2];
} PartMarks;

typedef struct {
    int32_t scene;
    int64_t mark; /* of the latest draw at which it was eligible, */
    int32_t turn; /* and that draw's turn */
} Surveyed;

struct Witness {
    Evidence *all, *own;
    const Ways *ways;
    WayWatcher *watcher;
    int64_t mark;
    int group;
    int64_t *link_marks;
    PartMarks *part_marks;
    bool *holds;      /* by condition, when it was last read */
    GArray *surveyed; /* of Surveyed */
};

static bool is_first_in_game(const Witness *witness, int64_t *mark) {
    bool first = *mark != witness->mark;
    *mark = witness->mark;
    return first;
}

static void note_part(Witness *witness, int32_t part, const PartReading *reading) {
    PartRecord *record = &witness->own->parts[part];
    PartMarks *marks = &witness->part_marks[part];
    record->asked[witness->group]++;
    record->held[witness->group] += reading->held;
    record->games_asked += is_first_in_game(witness, &marks->asked);
    record->games[reading->held] += is_first_in_game(witness, &marks->was[reading->held]);
    /* Adding 0 drops the sign of -0, which would depend on the order of games. */
    double left = reading->left + 0.0, right = reading->right + 0.0;
    if (left < record->least) record->least = left;
    if (left > record->most) record->most = left;
    int64_t game = witness->mark - 1;
    near_miss_offer(&record->nearest[true], (NearMiss){reading->to_hold, left, right, game});
    near_miss_offer(&record->nearest[false], (NearMiss){reading->to_fail, left, right, game});
}

static bool on_read(void *context, Game *game G_GNUC_UNUSED, int32_t condition,
                    const PartReading *readings) {
    Witness *witness = context;
    int32_t whole = witness->ways->conditions[condition].part;
    int32_t end = witness->ways->parts[whole].end;
    witness->holds[condition] = readings[whole].known && readings[whole].held;
    uint64_t were[2] = {0};
    for (int32_t part = whole; part < end; part++) {
        if (!readings[part].known) continue;
        note_part(witness, part, &readings[part]);
        if (part - whole < PAIRED_PARTS) were[readings[part].held] |= UINT64_C(1) << (part - whole);
    }
    for (int32_t part = whole + 1; part < end; part++) {
        if (!readings[part].known) continue;
        uint64_t *together = witness->own->parts[part].together[readings[part].held];
        together[false] |= were[false];
        together[true] |= were[true];
    }
    return false;
}

static bool on_passed(void *context, Game *game G_GNUC_UNUSED, int32_t link) {
    Witness *witness = context;
    Passes *passes = &witness->own->links[link];
    passes->times++;
    passes->games[witness->group] += is_first_in_game(witness, &witness->link_marks[link]);
    return false;
}

static bool was_eligible(const Witness *witness, const Game *game, int32_t scene) {
    const SceneWays *ways = &witness->ways->scenes[scene];
    return game->ready_at[scene + 1] <= game->state.turn &&
           (ways->condition < 0 || witness->holds[ways->condition]) &&
           (ways->weight < 0 || witness->holds[ways->weight]);
}

static bool on_drawn(void *context, Game *game, int32_t winner) {
    Witness *witness = context;
    for (guint i = 0; winner >= 0 && i < witness->surveyed->len; i++) {
        Surveyed *surveyed = &g_array_index(witness->surveyed, Surveyed, i);
        if (surveyed->scene != winner && !was_eligible(witness, game, surveyed->scene)) continue;
        Eligibility *eligibility = &witness->own->scenes[surveyed->scene];
        bool first = is_first_in_game(witness, &surveyed->mark);
        eligibility->draws++;
        eligibility->games += first;
        eligibility->turns += first || surveyed->turn != game->state.turn;
        surveyed->turn = game->state.turn;
        eligibility_add_wins(eligibility, winner, 1);
    }
    return false;
}

static void choose_what_to_watch(Witness *witness) {
    const Ways *ways = witness->ways;
    bool *wanted = witness->watcher->wants_condition;
    for (int32_t condition = 0; condition < ways->condition_count; condition++)
        wanted[condition] = false;
    for (int32_t index = 0; index < ways->link_count; index++) {
        const WayLink *link = &ways->links[index];
        if (!witness->all->leads_there[index]) continue;
        if (link->condition >= 0) wanted[link->condition] = true;
        if (link->kind != LINK_DRAW) continue;
        if (link->weight >= 0) wanted[link->weight] = true;
        g_array_append_val(witness->surveyed, ((Surveyed){.scene = link->item}));
    }
}

Witness *witness_new(Evidence *evidence, Game *game) {
    const Ways *ways = evidence->program->ways;
    Witness *witness = g_new(Witness, 1);
    *witness = (Witness){.all = evidence,
                         .own = evidence_like(evidence),
                         .ways = ways,
                         .watcher = watcher_new(evidence->program),
                         .link_marks = g_new0(int64_t, (gsize)ways->link_count),
                         .part_marks = g_new0(PartMarks, (gsize)ways->part_count),
                         .holds = g_new0(bool, (gsize)ways->condition_count),
                         .surveyed = g_array_new(FALSE, FALSE, sizeof(Surveyed))};
    choose_what_to_watch(witness);
    WayWatcher *watcher = game->watcher = witness->watcher;
    watcher->read = on_read;
    watcher->passed = on_passed;
    watcher->drawn = on_drawn;
    watcher->context = witness;
    return witness;
}

void witness_begin_game(Witness *witness, int64_t number, int group) {
    witness->mark = number + 1;
    witness->group = group;
}

void witness_finish(Witness *witness) {
    if (!witness) return;
    evidence_merge(witness->all, witness->own);
    evidence_free(witness->own);
    watcher_free(witness->watcher);
    g_free(witness->link_marks);
    g_free(witness->part_marks);
    g_free(witness->holds);
    g_array_unref(witness->surveyed);
    g_free(witness);
}
