/* The worklist fixpoint, with widening and narrowing. First the cells grow until they hold all that
 * is assigned to them. A cell that keeps growing is widened, first to a threshold taken from nearby
 * constants and then to infinity, which is sound but loose. Narrowing rounds then interpret the
 * program afresh within those ranges, and what is assigned on the way is still sound and is
 * tighter. */
#include "scenes/check/proof/fixpoint.h"

#include "scenes/check/proof/float_ranges.h"

#include <string.h>

/* These bound how often a cell's readers are gone through, and so keep the work near linear. */
enum {
    STRETCHES_TO_CAP = 3,      /* times that a computed number grows before it jumps to its cap */
    STRETCHES_TO_INFINITY = 6, /* and before it has no end */
    MOST_GROWTHS = 24,         /* of any kind, before a cell is taken to hold anything */
    NARROWINGS = 3,
    CHANGES_BEFORE_WIDENING = 2, /* changes at the top of a loop before its facts are dropped */
    CAP_REACH = 12 /* instructions before an assignment in which its cap is looked for */
};

typedef struct {
    int32_t block, next;
} CellReader;

void fixpoint_revisit(Fixpoint *fixpoint, int32_t block) {
    if (fixpoint->pending[block]) return;
    fixpoint->pending[block] = true;
    guint at = fixpoint->heap->len;
    int32_t *heap = (int32_t *)(void *)g_array_append_val(fixpoint->heap, block)->data;
    for (; at && heap[(at - 1) / 2] > block; at = (at - 1) / 2) heap[at] = heap[(at - 1) / 2];
    heap[at] = block;
}

static int32_t take_lowest(Fixpoint *fixpoint) {
    int32_t *heap = (int32_t *)(void *)fixpoint->heap->data;
    guint count = fixpoint->heap->len - 1, at = 0;
    int32_t lowest = heap[0], last = heap[count];
    for (guint child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && heap[child + 1] < heap[child];
        if (last <= heap[child]) break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    g_array_set_size(fixpoint->heap, count);
    fixpoint->pending[lowest] = false;
    return lowest;
}

void fixpoint_go(Fixpoint *fixpoint, int32_t block, const LocalFacts *facts) {
    KeptFacts *kept = &fixpoint->kept[block];
    if (!fixpoint->reached[block]) {
        fixpoint->reached[block] = true;
        kept->changes = 0;
        facts_keep(kept, facts, fixpoint->arena);
    } else {
        bool loops = block <= fixpoint->address &&
                     fixpoint->cfg.answering[fixpoint->address] == fixpoint->cfg.answering[block];
        if (!facts_merge(kept, facts, loops && kept->changes >= CHANGES_BEFORE_WIDENING,
                         fixpoint->ranges, fixpoint->arena))
            return;
        if (loops && kept->changes < CHANGES_BEFORE_WIDENING) kept->changes++;
    }
    fixpoint_revisit(fixpoint, block);
}

const Range *fixpoint_read(Fixpoint *fixpoint, const LocalFacts *facts, int32_t index) {
    if (index < 0) return range_of(fixpoint->ranges, program_value(fixpoint->program, index));
    const LocalFact *fact = facts_find(facts, index, ALWAYS);
    if (fact) return fact->range;
    RangeCell *cell = &fixpoint->cells[index];
    if (!fixpoint->is_narrowing && cell->range != fixpoint->ranges->anything) {
        CellReader reader = {fixpoint->block, cell->readers};
        cell->readers = (int32_t)g_array_append_val(fixpoint->readers, reader)->len - 1;
    }
    if (fixpoint->address < fixpoint->program->entry || fixpoint->address > cell->given_at)
        return cell->range;
    return range_join(fixpoint->ranges, cell->range,
                      range_of(fixpoint->ranges, program_value(fixpoint->program, index)));
}

/* What the host may put in a cell that holds the range. Where values have types, it is taken to
 * keep a whole number or a truth value one of those, since only they can be narrowed by comparison.
 */
static const Range *from_host(Fixpoint *fixpoint, const Range *range) {
    Ranges *ranges = fixpoint->ranges;
    if (!fixpoint->program->has_booleans) return ranges->anything;
    RangeBuilder builder;
    range_add_numbers(range_begin(&builder), INT32_MIN, INT32_MAX, true);
    range_add_value(&builder, VALUE_TRUE);
    range_add_value(&builder, VALUE_FALSE);
    const Range *wholes = range_finish(ranges, &builder);
    return range_join(ranges, wholes, range) == wholes ? wholes : ranges->anything;
}

void fixpoint_add(Fixpoint *fixpoint, int32_t index, const Range *range, bool is_computed) {
    RangeCell *cell = &fixpoint->cells[index];
    if (fixpoint_is_hosts(fixpoint, index)) range = from_host(fixpoint, range);
    cell->found = range_join(fixpoint->ranges, cell->found, range);
    if (fixpoint->is_narrowing || cell->found == cell->range) return;
    cell->range = cell->found;
    cell->was_computed |= is_computed;
    if (!cell->has_grown) g_array_append_val(fixpoint->grown, index);
    cell->has_grown = true;
}

static void widen(Fixpoint *fixpoint, RangeCell *cell) {
    double low, high;
    bool has_numbers = range_ends(cell->range, &low, &high);
    if (++cell->growths > MOST_GROWTHS) {
        cell->range = fixpoint->ranges->anything;
    } else if (has_numbers && cell->was_computed && ++cell->stretches >= STRETCHES_TO_CAP) {
        bool endless = cell->stretches >= STRETCHES_TO_INFINITY;
        if (low < cell->low) low = endless ? -DBL_MAX : MIN(low, cell->floor);
        if (high > cell->high) high = endless ? DBL_MAX : MAX(high, cell->cap);
        cell->range = range_join(fixpoint->ranges, cell->range,
                                 range_between(fixpoint->ranges, low, high, cell->range->whole));
    }
    fixpoint->has_widened |= cell->found != cell->range;
    cell->found = cell->range;
    range_ends(cell->range, &cell->low, &cell->high);
}

static void requeue_readers(Fixpoint *fixpoint) {
    for (guint i = 0; i < fixpoint->grown->len; i++) {
        RangeCell *cell = &fixpoint->cells[g_array_index(fixpoint->grown, int32_t, i)];
        widen(fixpoint, cell);
        cell->has_grown = cell->was_computed = false;
        for (; cell->readers >= 0;
             cell->readers = g_array_index(fixpoint->readers, CellReader, cell->readers).next)
            fixpoint_revisit(fixpoint,
                             g_array_index(fixpoint->readers, CellReader, cell->readers).block);
    }
    g_array_set_size(fixpoint->grown, 0);
}

/* Interprets one basic block, stopping early at the address `until` if it lies in the block. */
static void follow(Fixpoint *fixpoint, int32_t block, int32_t until, LocalFacts *facts) {
    facts_recall(&fixpoint->kept[block], facts);
    for (fixpoint->address = fixpoint->block = block; fixpoint->address != until;
         fixpoint->address++) {
        fixpoint->reached[fixpoint->address] = true;
        if (!transfer_instruction(fixpoint, facts)) return;
        if (fixpoint->cfg.block_starts[fixpoint->address + 1]) {
            fixpoint_go(fixpoint, fixpoint->address + 1, facts);
            return;
        }
    }
}

void fixpoint_facts_at(Fixpoint *fixpoint, int32_t address, LocalFacts *facts) {
    int32_t block = address;
    while (!fixpoint->cfg.block_starts[block]) block--;
    follow(fixpoint, block, address, facts);
}

int32_t fixpoint_last_turn(const Fixpoint *fixpoint) {
    if (fixpoint->host_starts && fixpoint->program->debug_info->has_host) return NEVER;
    return fixpoint->program->calendar.longest * fixpoint->program->calendar.turns_each - 1;
}

static const Range *calendar_range(Fixpoint *fixpoint, int32_t slot) {
    const Calendar *calendar = &fixpoint->program->calendar;
    int32_t last = fixpoint_last_turn(fixpoint), last_year = last / calendar->seasons + 1;
    if (slot == SLOT_YEAR) return range_between(fixpoint->ranges, 1, last_year, true);
    if (slot == SLOT_TURN) return range_between(fixpoint->ranges, 0, last, true);
    RangeBuilder builder;
    range_begin(&builder);
    for (int32_t i = 0; i < calendar->seasons && i <= last; i++)
        range_add_value(&builder, calendar->season_names[i]);
    return range_finish(fixpoint->ranges, &builder);
}

static void start_cells(Fixpoint *fixpoint) {
    Ranges *ranges = fixpoint->ranges;
    for (int32_t i = 0; i < fixpoint->cfg.cell_count; i++) {
        RangeCell *cell = &fixpoint->cells[i];
        if (fixpoint_life(fixpoint, i) != SLOT_LASTS)
            cell->found = ranges->anything;
        else if (i <= SLOT_SEASON)
            cell->found = calendar_range(fixpoint, i);
        else if (i >= fixpoint->program->slot_count)
            cell->found = ranges->zero;
        else
            cell->found = cell->given_at >= 0
                              ? ranges->nothing
                              : range_of(ranges, program_value(fixpoint->program, i));
        if (fixpoint_is_hosts(fixpoint, i)) cell->found = from_host(fixpoint, cell->found);
        int32_t column = program_column_of(fixpoint->program, i);
        if (column != NO_CELL)
            fixpoint->cells[column].found =
                range_join(ranges, fixpoint->cells[column].found,
                           range_of(ranges, program_value(fixpoint->program, i)));
    }
}

static void play_round(Fixpoint *fixpoint) {
    memset(fixpoint->reached, 0, (size_t)fixpoint->cfg.point_count);
    memset(fixpoint->triggered, 0, (size_t)fixpoint->program->script_count);
    LocalFacts facts = {0};
    fixpoint_go(fixpoint, fixpoint->program->entry, &facts);
    for (int32_t i = 0; fixpoint->host_starts && i < fixpoint->program->script_count; i++)
        if (fixpoint->host_starts[i]) transfer_host_start(fixpoint, i);
    while (fixpoint->heap->len) {
        follow(fixpoint, take_lowest(fixpoint), -1, &facts);
        if (!fixpoint->heap->len) requeue_readers(fixpoint);
    }
}

/* Finds the assignments that surely run before the first hook or turn. No script can see the 0 that
 * such a variable holds before then, so the 0 is left out of its range. */
static void find_openings(Fixpoint *fixpoint) {
    const Program *program = fixpoint->program;
    int32_t skipped_to = 0;
    for (int32_t address = program->entry; address < program->code_size; address++) {
        const Instruction *at = &program->code[address];
        if (at->op == OP_HOOK || at->op == OP_TURN) return;
        Effect effect = cfg_effect(&fixpoint->cfg, address);
        if (effect.jumps) skipped_to = MAX(skipped_to, at->c);
        bool is_letter = effect.writes >= program->first_letter &&
                         effect.writes < program->first_letter + program->letter_count;
        if (effect.writes != NO_CELL && at->op != OP_SET && !effect.jumps && !is_letter &&
            address >= skipped_to && fixpoint->cells[effect.writes].given_at < 0)
            fixpoint->cells[effect.writes].given_at = address;
    }
}

/* Finds each cell's widening thresholds: the constants that it is compared with or clamped to just
 * before it is assigned. */
static void find_caps(Fixpoint *fixpoint) {
    for (int32_t address = 0; address < fixpoint->program->code_size; address++) {
        int32_t written = cfg_effect(&fixpoint->cfg, address).writes;
        if (written == NO_CELL || fixpoint_life(fixpoint, written) != SLOT_LASTS) continue;
        RangeCell *cell = &fixpoint->cells[written];
        for (int32_t near = MAX(address - CAP_REACH, 0); near <= address; near++) {
            Op op = (Op)fixpoint->program->code[near].op;
            bool clamps = op == OP_MIN || op == OP_MAX;
            if (!clamps && op_relation(op) != RELATION_LESS && op_relation(op) != RELATION_AT_MOST)
                continue;
            Effect test = cfg_effect(&fixpoint->cfg, near);
            int32_t constant = MIN(test.reads[0], test.reads[1]);
            bool is_ours = MAX(test.reads[0], test.reads[1]) == written || clamps;
            if (constant >= 0 || !is_ours) continue;
            cell->floor = fmin(cell->floor, program_value(fixpoint->program, constant).number);
            cell->cap = fmax(cell->cap, program_value(fixpoint->program, constant).number);
        }
    }
}

/* Narrows each cell to what the last round assigned to it. Returns false if none became tighter. */
static bool tighten(Fixpoint *fixpoint) {
    bool tighter = false;
    for (RangeCell *cell = fixpoint->cells; cell < fixpoint->cells + fixpoint->cfg.cell_count;
         cell++) {
        const Range *range = range_meet(fixpoint->ranges, cell->range, cell->found);
        tighter |= range != cell->range;
        cell->range = range;
    }
    return tighter;
}

Fixpoint *fixpoint_new(const Program *program) { return fixpoint_new_with_host(program, NULL); }

Fixpoint *fixpoint_new_with_host(const Program *program, const bool *host_starts) {
    Arena *arena = arena_new();
    Fixpoint *fixpoint = ARENA_NEW(arena, Fixpoint);
    Cfg cfg = cfg_new(program);
    *fixpoint = (Fixpoint){.program = program,
                           .host_starts = host_starts,
                           .cfg = cfg,
                           .ranges = ranges_new(program_has_floats(program)),
                           .arena = arena,
                           .cells = g_new(RangeCell, (gsize)cfg.cell_count),
                           .reached = g_new(bool, (gsize)cfg.point_count),
                           .triggered = g_new(bool, (gsize)program->script_count + 1),
                           .kept = g_new0(KeptFacts, (gsize)program->code_size),
                           .pending = g_new0(bool, (gsize)program->code_size),
                           .heap = g_array_new(FALSE, FALSE, sizeof(int32_t)),
                           .readers = g_array_new(FALSE, FALSE, sizeof(CellReader)),
                           .grown = g_array_new(FALSE, FALSE, sizeof(int32_t))};
    typed_evaluator_init(&fixpoint->evaluator, fixpoint->ranges, program);
    for (int32_t i = 0; i < cfg.cell_count; i++)
        fixpoint->cells[i] =
            (RangeCell){.readers = -1, .given_at = -1, .floor = DBL_MAX, .cap = -DBL_MAX};
    find_openings(fixpoint);
    find_caps(fixpoint);
    start_cells(fixpoint);
    for (RangeCell *cell = fixpoint->cells; cell < fixpoint->cells + cfg.cell_count; cell++)
        cell->range = cell->found;
    play_round(fixpoint);

    fixpoint->is_narrowing = true;
    for (int round = 0;
         fixpoint->has_widened && round < NARROWINGS && (!round || tighten(fixpoint)); round++) {
        start_cells(fixpoint);
        play_round(fixpoint);
    }
    return fixpoint;
}

void fixpoint_free(Fixpoint *fixpoint) {
    cfg_clear(&fixpoint->cfg);
    ranges_free(fixpoint->ranges);
    g_free(fixpoint->cells);
    g_free(fixpoint->reached);
    g_free(fixpoint->triggered);
    g_free(fixpoint->kept);
    g_free(fixpoint->pending);
    g_array_unref(fixpoint->heap);
    g_array_unref(fixpoint->readers);
    g_array_unref(fixpoint->grown);
    arena_free(fixpoint->arena);
}
