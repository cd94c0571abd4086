/* First the cells grow until they hold all that is assigned to them, and one that keeps growing is
 * widened. That makes them right but loose. Then play is followed afresh within them, and what is
 * assigned on the way is both right and tighter. */
#include "scenes/check/proof/fixpoint.h"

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
} CellReader;

void inquiry_revisit(Inquiry *inquiry, int32_t landing) {
    if (inquiry->pending[landing]) return;
    inquiry->pending[landing] = true;
    guint at = inquiry->heap->len;
    int32_t *heap = (int32_t *)(void *)g_array_append_val(inquiry->heap, landing)->data;
    for (; at && heap[(at - 1) / 2] > landing; at = (at - 1) / 2) heap[at] = heap[(at - 1) / 2];
    heap[at] = landing;
}

static int32_t take_lowest(Inquiry *inquiry) {
    int32_t *heap = (int32_t *)(void *)inquiry->heap->data;
    guint count = inquiry->heap->len - 1, at = 0;
    int32_t lowest = heap[0], last = heap[count];
    for (guint child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && heap[child + 1] < heap[child];
        if (last <= heap[child]) break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    g_array_set_size(inquiry->heap, count);
    inquiry->pending[lowest] = false;
    return lowest;
}

void inquiry_go(Inquiry *inquiry, int32_t landing, const LocalFacts *facts) {
    KeptFacts *kept = &inquiry->kept[landing];
    if (!inquiry->reached[landing]) {
        inquiry->reached[landing] = true;
        kept->changes = 0;
        facts_keep(kept, facts, inquiry->arena);
    } else {
        bool loops = landing <= inquiry->address && inquiry->roads.answering[inquiry->address] ==
                                                        inquiry->roads.answering[landing];
        if (!facts_merge(kept, facts, loops && kept->changes >= PATIENCE, inquiry->ranges,
                         inquiry->arena))
            return;
        if (loops && kept->changes < PATIENCE) kept->changes++;
    }
    inquiry_revisit(inquiry, landing);
}

const Range *inquiry_read(Inquiry *inquiry, const LocalFacts *facts, int32_t index) {
    if (index < 0) return range_of(inquiry->ranges, program_value(inquiry->program, index));
    const LocalFact *fact = facts_find(facts, index, ALWAYS);
    if (fact) return fact->range;
    RangeCell *cell = &inquiry->cells[index];
    if (!inquiry->is_narrowing && cell->range != inquiry->ranges->anything) {
        CellReader reader = {inquiry->landing, cell->readers};
        cell->readers = (int32_t)g_array_append_val(inquiry->readers, reader)->len - 1;
    }
    if (inquiry->address < inquiry->program->entry || inquiry->address > cell->given_at)
        return cell->range;
    return range_join(inquiry->ranges, cell->range,
                      range_of(inquiry->ranges, program_value(inquiry->program, index)));
}

void inquiry_add(Inquiry *inquiry, int32_t index, const Range *range, bool is_computed) {
    RangeCell *cell = &inquiry->cells[index];
    cell->found = range_join(inquiry->ranges, cell->found, range);
    if (inquiry->is_narrowing || cell->found == cell->range) return;
    cell->range = cell->found;
    cell->was_computed |= is_computed;
    if (!cell->has_grown) g_array_append_val(inquiry->grown, index);
    cell->has_grown = true;
}

static void widen(Inquiry *inquiry, RangeCell *cell) {
    double low, high;
    bool has_numbers = range_ends(cell->range, &low, &high);
    if (++cell->growths > MOST_GROWTHS) {
        cell->range = inquiry->ranges->anything;
    } else if (has_numbers && cell->was_computed && ++cell->stretches >= STRETCHES_TO_CAP) {
        bool endless = cell->stretches >= STRETCHES_TO_INFINITY;
        if (low < cell->low) low = endless ? -DBL_MAX : MIN(low, cell->floor);
        if (high > cell->high) high = endless ? DBL_MAX : MAX(high, cell->cap);
        cell->range = range_join(inquiry->ranges, cell->range,
                                 range_between(inquiry->ranges, low, high, cell->range->whole));
    }
    inquiry->has_widened |= cell->found != cell->range;
    cell->found = cell->range;
    range_ends(cell->range, &cell->low, &cell->high);
}

static void tell_readers(Inquiry *inquiry) {
    for (guint i = 0; i < inquiry->grown->len; i++) {
        RangeCell *cell = &inquiry->cells[g_array_index(inquiry->grown, int32_t, i)];
        widen(inquiry, cell);
        cell->has_grown = cell->was_computed = false;
        for (; cell->readers >= 0;
             cell->readers = g_array_index(inquiry->readers, CellReader, cell->readers).next)
            inquiry_revisit(inquiry,
                            g_array_index(inquiry->readers, CellReader, cell->readers).landing);
    }
    g_array_set_size(inquiry->grown, 0);
}

/* Up to the next landing, or to `until`. */
static void follow(Inquiry *inquiry, int32_t landing, int32_t until, LocalFacts *facts) {
    facts_recall(&inquiry->kept[landing], facts);
    for (inquiry->address = inquiry->landing = landing; inquiry->address != until;
         inquiry->address++) {
        inquiry->reached[inquiry->address] = true;
        if (!moves_make(inquiry, facts)) return;
        if (inquiry->roads.landings[inquiry->address + 1]) {
            inquiry_go(inquiry, inquiry->address + 1, facts);
            return;
        }
    }
}

void inquiry_facts_at(Inquiry *inquiry, int32_t address, LocalFacts *facts) {
    int32_t landing = address;
    while (!inquiry->roads.landings[landing]) landing--;
    follow(inquiry, landing, address, facts);
}

int32_t inquiry_last_turn(const Inquiry *inquiry) {
    return inquiry->program->calendar.longest * inquiry->program->calendar.turns_each - 1;
}

static const Range *calendar_range(Inquiry *inquiry, int32_t slot) {
    const Calendar *calendar = &inquiry->program->calendar;
    int32_t last = inquiry_last_turn(inquiry), last_year = last / calendar->seasons + 1;
    if (slot == SLOT_YEAR) return range_between(inquiry->ranges, 1, last_year, true);
    if (slot == SLOT_TURN) return range_between(inquiry->ranges, 0, last, true);
    RangeDraft draft;
    range_begin(&draft);
    for (int32_t i = 0; i < calendar->seasons && i <= last; i++)
        range_add_value(&draft, calendar->season_names[i]);
    return range_finish(inquiry->ranges, &draft);
}

static void start_cells(Inquiry *inquiry) {
    Ranges *ranges = inquiry->ranges;
    for (int32_t i = 0; i < inquiry->roads.cell_count; i++) {
        RangeCell *cell = &inquiry->cells[i];
        if (inquiry_life(inquiry, i) != SLOT_LASTS)
            cell->found = ranges->anything;
        else if (i <= SLOT_SEASON)
            cell->found = calendar_range(inquiry, i);
        else if (i >= inquiry->program->slot_count)
            cell->found = ranges->zero;
        else
            cell->found = cell->given_at >= 0
                              ? ranges->nothing
                              : range_of(ranges, program_value(inquiry->program, i));
        int32_t column = program_column_of(inquiry->program, i);
        if (column != NO_CELL)
            inquiry->cells[column].found =
                range_join(ranges, inquiry->cells[column].found,
                           range_of(ranges, program_value(inquiry->program, i)));
    }
}

static void play_round(Inquiry *inquiry) {
    memset(inquiry->reached, 0, (size_t)inquiry->roads.point_count);
    memset(inquiry->summoned, 0, (size_t)inquiry->program->script_count);
    LocalFacts facts = {0};
    inquiry_go(inquiry, inquiry->program->entry, &facts);
    while (inquiry->heap->len) {
        follow(inquiry, take_lowest(inquiry), -1, &facts);
        if (!inquiry->heap->len) tell_readers(inquiry);
    }
}

/* A variable with a starting value is never seen to hold the 0 that it has before that. */
static void find_openings(Inquiry *inquiry) {
    const Program *program = inquiry->program;
    int32_t skipped_to = 0;
    for (int32_t address = program->entry; address < program->code_size; address++) {
        const Instruction *at = &program->code[address];
        if (at->op == OP_HOOK || at->op == OP_TURN) return;
        Effect effect = roads_effect(&inquiry->roads, address);
        if (effect.jumps) skipped_to = MAX(skipped_to, at->c);
        bool is_letter = effect.writes >= program->first_letter &&
                         effect.writes < program->first_letter + program->letter_count;
        if (effect.writes != NO_CELL && at->op != OP_SET && !effect.jumps && !is_letter &&
            address >= skipped_to && inquiry->cells[effect.writes].given_at < 0)
            inquiry->cells[effect.writes].given_at = address;
    }
}

static void find_caps(Inquiry *inquiry) {
    for (int32_t address = 0; address < inquiry->program->code_size; address++) {
        int32_t written = roads_effect(&inquiry->roads, address).writes;
        if (written == NO_CELL || inquiry_life(inquiry, written) != SLOT_LASTS) continue;
        RangeCell *cell = &inquiry->cells[written];
        for (int32_t near = MAX(address - CAP_REACH, 0); near <= address; near++) {
            Op op = (Op)inquiry->program->code[near].op;
            bool clamps = op == OP_MIN || op == OP_MAX;
            if (!clamps && op_relation(op) != RELATION_LESS && op_relation(op) != RELATION_AT_MOST)
                continue;
            Effect test = roads_effect(&inquiry->roads, near);
            int32_t constant = MIN(test.reads[0], test.reads[1]);
            bool is_ours = MAX(test.reads[0], test.reads[1]) == written || clamps;
            if (constant >= 0 || !is_ours) continue;
            cell->floor = fmin(cell->floor, program_value(inquiry->program, constant).number);
            cell->cap = fmax(cell->cap, program_value(inquiry->program, constant).number);
        }
    }
}

/* False if no cell has become any tighter. */
static bool tighten(Inquiry *inquiry) {
    bool tighter = false;
    for (RangeCell *cell = inquiry->cells; cell < inquiry->cells + inquiry->roads.cell_count;
         cell++) {
        const Range *range = range_meet(inquiry->ranges, cell->range, cell->found);
        tighter |= range != cell->range;
        cell->range = range;
    }
    return tighter;
}

Inquiry *inquiry_new(const Program *program) {
    Arena *arena = arena_new();
    Inquiry *inquiry = ARENA_NEW(arena, Inquiry);
    Roads roads = roads_new(program);
    *inquiry = (Inquiry){.program = program,
                         .roads = roads,
                         .ranges = ranges_new(),
                         .arena = arena,
                         .cells = g_new(RangeCell, (gsize)roads.cell_count),
                         .reached = g_new(bool, (gsize)roads.point_count),
                         .summoned = g_new(bool, (gsize)program->script_count + 1),
                         .kept = g_new0(KeptFacts, (gsize)program->code_size),
                         .pending = g_new0(bool, (gsize)program->code_size),
                         .heap = g_array_new(FALSE, FALSE, sizeof(int32_t)),
                         .readers = g_array_new(FALSE, FALSE, sizeof(CellReader)),
                         .grown = g_array_new(FALSE, FALSE, sizeof(int32_t))};
    reckoner_start(&inquiry->reckoner, inquiry->ranges, program);
    for (int32_t i = 0; i < roads.cell_count; i++)
        inquiry->cells[i] =
            (RangeCell){.readers = -1, .given_at = -1, .floor = DBL_MAX, .cap = -DBL_MAX};
    find_openings(inquiry);
    find_caps(inquiry);
    start_cells(inquiry);
    for (RangeCell *cell = inquiry->cells; cell < inquiry->cells + roads.cell_count; cell++)
        cell->range = cell->found;
    play_round(inquiry);

    inquiry->is_narrowing = true;
    for (int round = 0; inquiry->has_widened && round < NARROWINGS && (!round || tighten(inquiry));
         round++) {
        start_cells(inquiry);
        play_round(inquiry);
    }
    return inquiry;
}

void inquiry_free(Inquiry *inquiry) {
    roads_clear(&inquiry->roads);
    ranges_free(inquiry->ranges);
    g_free(inquiry->cells);
    g_free(inquiry->reached);
    g_free(inquiry->summoned);
    g_free(inquiry->kept);
    g_free(inquiry->pending);
    g_array_unref(inquiry->heap);
    g_array_unref(inquiry->readers);
    g_array_unref(inquiry->grown);
    arena_free(inquiry->arena);
}
