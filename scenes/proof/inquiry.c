/* First the cells grow until they hold all that is assigned to them, and one that keeps growing is
 * widened. That makes them right but loose. Then play is followed afresh within them, and what is
 * assigned on the way is both right and tighter. */
#include "scenes/proof/inquiry.h"

#include <string.h>

/* These bound how often a cell's readers are gone through, and so keep the work near linear. */
enum {
    STRETCHES_TO_CAP = 3,      /* times that a computed number grows before it jumps to its cap */
    STRETCHES_TO_INFINITY = 6, /* and before it has no end */
    MOST_GROWTHS = 24,         /* of any kind, before a cell is taken to hold anything */
    NARROWINGS = 3,
    PATIENCE = 2,  /* changes at the top of a loop before its facts are dropped */
    CAP_REACH = 12 /* instructions before an assignment in which its cap is looked for */
};

typedef struct {
    int32_t landing, next;
} Reader;

void inquiry_revisit(Inquiry *q, int32_t landing) {
    if (q->pending[landing]) return;
    q->pending[landing] = true;
    guint at = q->heap->len;
    int32_t *heap = (int32_t *)(void *)g_array_append_val(q->heap, landing)->data;
    for (; at && heap[(at - 1) / 2] > landing; at = (at - 1) / 2) heap[at] = heap[(at - 1) / 2];
    heap[at] = landing;
}

static int32_t take_lowest(Inquiry *q) {
    int32_t *heap = (int32_t *)(void *)q->heap->data;
    guint count = q->heap->len - 1, at = 0;
    int32_t lowest = heap[0], last = heap[count];
    for (guint child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && heap[child + 1] < heap[child];
        if (last <= heap[child]) break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    g_array_set_size(q->heap, count);
    q->pending[lowest] = false;
    return lowest;
}

void inquiry_go(Inquiry *q, int32_t landing, const Facts *facts) {
    KeptFacts *kept = &q->kept[landing];
    if (!q->reached[landing]) {
        q->reached[landing] = true;
        kept->changes = 0;
        facts_keep(kept, facts, q->arena);
    } else {
        bool loops =
            landing <= q->address && q->roads.answering[q->address] == q->roads.answering[landing];
        if (!facts_merge(kept, facts, loops && kept->changes >= PATIENCE, q->ranges, q->arena))
            return;
        if (loops && kept->changes < PATIENCE) kept->changes++;
    }
    inquiry_revisit(q, landing);
}

const Range *inquiry_read(Inquiry *q, const Facts *facts, int32_t index) {
    if (index < 0) return range_of(q->ranges, roads_constant(&q->roads, index));
    const Fact *fact = facts_find(facts, index, ALWAYS);
    if (fact) return fact->range;
    Cell *cell = &q->cells[index];
    if (!q->is_narrowing && cell->range != q->ranges->anything) {
        Reader reader = {q->landing, cell->readers};
        cell->readers = (int32_t)g_array_append_val(q->readers, reader)->len - 1;
    }
    if (q->address < q->program->entry || q->address > cell->given_at) return cell->range;
    return range_join(q->ranges, cell->range,
                      range_of(q->ranges, roads_constant(&q->roads, index)));
}

void inquiry_add(Inquiry *q, int32_t index, const Range *range, bool is_computed) {
    Cell *cell = &q->cells[index];
    cell->found = range_join(q->ranges, cell->found, range);
    if (q->is_narrowing || cell->found == cell->range) return;
    cell->range = cell->found;
    cell->was_computed |= is_computed;
    if (!cell->has_grown) g_array_append_val(q->grown, index);
    cell->has_grown = true;
}

static void widen(Inquiry *q, Cell *cell) {
    double low, high;
    bool has_numbers = range_ends(cell->range, &low, &high);
    if (++cell->growths > MOST_GROWTHS) {
        cell->range = q->ranges->anything;
    } else if (has_numbers && cell->was_computed && ++cell->stretches >= STRETCHES_TO_CAP) {
        bool endless = cell->stretches >= STRETCHES_TO_INFINITY;
        if (low < cell->low) low = endless ? -DBL_MAX : MIN(low, cell->floor);
        if (high > cell->high) high = endless ? DBL_MAX : MAX(high, cell->cap);
        cell->range = range_join(q->ranges, cell->range,
                                 range_between(q->ranges, low, high, cell->range->whole));
    }
    q->has_widened |= cell->found != cell->range;
    cell->found = cell->range;
    range_ends(cell->range, &cell->low, &cell->high);
}

static void tell_readers(Inquiry *q) {
    for (guint i = 0; i < q->grown->len; i++) {
        Cell *cell = &q->cells[g_array_index(q->grown, int32_t, i)];
        widen(q, cell);
        cell->has_grown = cell->was_computed = false;
        for (; cell->readers >= 0;
             cell->readers = g_array_index(q->readers, Reader, cell->readers).next)
            inquiry_revisit(q, g_array_index(q->readers, Reader, cell->readers).landing);
    }
    g_array_set_size(q->grown, 0);
}

/* Up to the next landing, or to `until`. */
static void follow(Inquiry *q, int32_t landing, int32_t until, Facts *facts) {
    facts_recall(&q->kept[landing], facts);
    for (q->address = q->landing = landing; q->address != until; q->address++) {
        q->reached[q->address] = true;
        if (!moves_make(q, facts)) return;
        if (q->roads.landings[q->address + 1]) {
            inquiry_go(q, q->address + 1, facts);
            return;
        }
    }
}

void inquiry_facts_at(Inquiry *q, int32_t address, Facts *facts) {
    int32_t landing = address;
    while (!q->roads.landings[landing]) landing--;
    follow(q, landing, address, facts);
}

int32_t inquiry_last_turn(const Inquiry *q) {
    return q->program->calendar.longest * q->program->calendar.turns_each - 1;
}

static const Range *calendar_range(Inquiry *q, int32_t slot) {
    const Calendar *calendar = &q->program->calendar;
    int32_t last = inquiry_last_turn(q), last_year = last / calendar->seasons + 1;
    if (slot == SLOT_YEAR) return range_between(q->ranges, 1, last_year, true);
    if (slot == SLOT_TURN) return range_between(q->ranges, 0, last, true);
    RangeDraft draft;
    range_begin(&draft);
    for (int32_t i = 0; i < calendar->seasons && i <= last; i++)
        range_add_value(&draft, calendar->season_names[i]);
    return range_finish(q->ranges, &draft);
}

static void start_cells(Inquiry *q) {
    Ranges *ranges = q->ranges;
    for (int32_t i = 0; i < q->roads.cell_count; i++) {
        Cell *cell = &q->cells[i];
        if (inquiry_life(q, i) != SLOT_LASTS)
            cell->found = ranges->anything;
        else if (i <= SLOT_SEASON)
            cell->found = calendar_range(q, i);
        else if (i >= q->program->slot_count)
            cell->found = ranges->zero;
        else
            cell->found = cell->given_at >= 0 ? ranges->nothing
                                              : range_of(ranges, roads_constant(&q->roads, i));
        int32_t column = roads_column_of(&q->roads, i);
        if (column != NO_CELL)
            q->cells[column].found = range_join(ranges, q->cells[column].found,
                                                range_of(ranges, roads_constant(&q->roads, i)));
    }
}

static void play_round(Inquiry *q) {
    memset(q->reached, 0, (size_t)q->roads.point_count);
    memset(q->summoned, 0, (size_t)q->program->script_count);
    Facts facts = {0};
    inquiry_go(q, q->program->entry, &facts);
    while (q->heap->len) {
        follow(q, take_lowest(q), -1, &facts);
        if (!q->heap->len) tell_readers(q);
    }
}

/* A variable with a starting value is never seen to hold the 0 that it has before that. */
static void find_openings(Inquiry *q) {
    const Program *program = q->program;
    int32_t skipped_to = 0;
    for (int32_t address = program->entry; address < program->code_size; address++) {
        const Instruction *at = &program->code[address];
        if (at->op == OP_HOOK || at->op == OP_TURN) return;
        Effect effect = roads_effect(&q->roads, address);
        if (effect.jumps) skipped_to = MAX(skipped_to, at->c);
        bool is_letter = effect.writes >= program->first_letter &&
                         effect.writes < program->first_letter + program->letter_count;
        if (effect.writes != NO_CELL && at->op != OP_SET && !effect.jumps && !is_letter &&
            address >= skipped_to && q->cells[effect.writes].given_at < 0)
            q->cells[effect.writes].given_at = address;
    }
}

static void find_caps(Inquiry *q) {
    for (int32_t address = 0; address < q->program->code_size; address++) {
        int32_t written = roads_effect(&q->roads, address).writes;
        if (written == NO_CELL || inquiry_life(q, written) != SLOT_LASTS) continue;
        Cell *cell = &q->cells[written];
        for (int32_t near = MAX(address - CAP_REACH, 0); near <= address; near++) {
            Op op = (Op)q->program->code[near].op;
            if (op != OP_MIN && op != OP_MAX && op != OP_LESS && op != OP_AT_MOST &&
                !(op >= OP_IF_LESS && op <= OP_UNLESS_AT_MOST))
                continue;
            Effect test = roads_effect(&q->roads, near);
            int32_t constant = MIN(test.reads[0], test.reads[1]);
            bool is_ours = MAX(test.reads[0], test.reads[1]) == written || op <= OP_MAX;
            if (constant >= 0 || !is_ours) continue;
            cell->floor = fmin(cell->floor, roads_constant(&q->roads, constant).number);
            cell->cap = fmax(cell->cap, roads_constant(&q->roads, constant).number);
        }
    }
}

/* False if no cell has become any tighter. */
static bool tighten(Inquiry *q) {
    bool tighter = false;
    for (Cell *cell = q->cells; cell < q->cells + q->roads.cell_count; cell++) {
        const Range *range = range_meet(q->ranges, cell->range, cell->found);
        tighter |= range != cell->range;
        cell->range = range;
    }
    return tighter;
}

Inquiry *inquiry_new(const Program *program) {
    Arena *arena = arena_new();
    Inquiry *q = ARENA_NEW(arena, Inquiry);
    Roads roads = roads_new(program);
    *q = (Inquiry){.program = program,
                   .roads = roads,
                   .ranges = ranges_new(),
                   .arena = arena,
                   .cells = g_new(Cell, (gsize)roads.cell_count),
                   .reached = g_new(bool, (gsize)roads.point_count),
                   .summoned = g_new(bool, (gsize)program->script_count + 1),
                   .kept = g_new0(KeptFacts, (gsize)program->code_size),
                   .pending = g_new0(bool, (gsize)program->code_size),
                   .heap = g_array_new(FALSE, FALSE, sizeof(int32_t)),
                   .readers = g_array_new(FALSE, FALSE, sizeof(Reader)),
                   .grown = g_array_new(FALSE, FALSE, sizeof(int32_t))};
    reckoner_start(&q->reckoner, q->ranges, program);
    for (int32_t i = 0; i < roads.cell_count; i++)
        q->cells[i] = (Cell){.readers = -1, .given_at = -1, .floor = DBL_MAX, .cap = -DBL_MAX};
    find_openings(q);
    find_caps(q);
    start_cells(q);
    for (Cell *cell = q->cells; cell < q->cells + roads.cell_count; cell++)
        cell->range = cell->found;
    play_round(q);

    q->is_narrowing = true;
    for (int round = 0; q->has_widened && round < NARROWINGS && (!round || tighten(q)); round++) {
        start_cells(q);
        play_round(q);
    }
    return q;
}

void inquiry_free(Inquiry *q) {
    roads_clear(&q->roads);
    ranges_free(q->ranges);
    g_free(q->cells);
    g_free(q->reached);
    g_free(q->summoned);
    g_free(q->kept);
    g_free(q->pending);
    g_array_unref(q->heap);
    g_array_unref(q->readers);
    g_array_unref(q->grown);
    arena_free(q->arena);
}
