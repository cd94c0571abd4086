/* Carries out the instructions that report to a watcher. It reads each clause of a condition, works
 * out any that short-circuiting skipped, and combines them into a branch distance: how far the
 * condition is from coming out the other way. */
#include "sim/vm/trace.h"

#include "model/value/convert.h"
#include "sim/vm/deck.h"
#include "sim/vm/heap.h"
#include "sim/vm/machine.h"
#include "sim/vm/ops.h"

static const PartReading UNKNOWN = {.left = NAN, .right = NAN, .to_hold = 1, .to_fail = 1};

static bool *all_true(int32_t count) {
    bool *row = g_new(bool, (gsize)count + 1);
    for (int32_t i = 0; i < count; i++) row[i] = true;
    return row;
}

static void list_surveyed(LinkWatcher *watcher, const Program *program) {
    watcher->surveyed.count = 0;
    for (int32_t i = 0; i < program->script_count; i++) {
        const SceneWays *scene = &program->story_graph->scenes[i];
        bool wanted = (scene->condition >= 0 && watcher->wants_condition[scene->condition]) ||
                      (scene->weight >= 0 && watcher->wants_condition[scene->weight]);
        if (scene->draw >= 0 && wanted) watcher->surveyed.at[watcher->surveyed.count++] = i;
    }
}

LinkWatcher *watcher_new(const Program *program) {
    const StoryGraph *story_graph = program->story_graph;
    LinkWatcher *watcher = g_new(LinkWatcher, 1);
    *watcher = (LinkWatcher){.wants_condition = all_true(story_graph->condition_count),
                             .wants_link = all_true(story_graph->link_count),
                             /* Compiled code reads four bytes at a time. */
                             .is_muted = g_new0(bool, (gsize)program->code_size + sizeof(int32_t)),
                             .readings = g_new0(PartReading, (gsize)story_graph->part_count + 1),
                             .is_fresh = g_new0(bool, (gsize)story_graph->part_count + 1)};
    watcher->repeats.at = g_new(int32_t, (gsize)program->code_size);
    watcher->surveyed.at = g_new(int32_t, (gsize)program->script_count);
    list_surveyed(watcher, program);
    return watcher;
}

void watcher_free(LinkWatcher *watcher) {
    if (!watcher) return;
    g_free(watcher->wants_condition);
    g_free(watcher->wants_link);
    g_free(watcher->is_muted);
    g_free(watcher->repeats.at);
    g_free(watcher->surveyed.at);
    g_free(watcher->readings);
    g_free(watcher->is_fresh);
    g_free(watcher);
}

/* 1 or 0; or below 0 where play is about to fault. */
static int32_t clause_truth(Game *game, PartKind kind, const Instruction *at) {
    if (at->c >= WATCH_TYPED) {
        Instruction test = {.a = at->a, .b = at->b, .d = (uint8_t)(at->c - WATCH_TYPED)};
        return typed_holds(game, &test);
    }
    Value left = game->slots[at->a], right = game->slots[at->b];
    switch (kind) {
    case PART_EQUAL: return values_equal(game, left, right);
    case PART_UNEQUAL: return !values_equal(game, left, right);
    case PART_LESS: return left.number < right.number;
    case PART_AT_MOST: return left.number <= right.number;
    case PART_GREATER: return left.number > right.number;
    case PART_AT_LEAST: return left.number >= right.number;
    default: return value_is_true(left);
    }
}

static double side_of(Value value) {
    return value_is_number(value) ? value.number + 0.0 : convert_to_number(value);
}

/* How far the clause is from coming out the other way. */
static double distance_of(PartKind kind, const PartReading *reading) {
    double gap = fabs(reading->left - reading->right);
    if (!isfinite(gap) || gap == 0) return 1;
    bool strict = kind == PART_LESS || kind == PART_GREATER;
    bool must_part = kind >= PART_LESS && strict != reading->held;
    return gap + must_part;
}

/* The first clause begins a new reading, since a fault may have left the last one unfinished. */
static void freshen(LinkWatcher *watcher, const StoryGraph *story_graph, int32_t clause) {
    int32_t whole = story_graph->conditions[story_graph->parts[clause].condition].part,
            first = whole;
    while (!part_is_clause(&story_graph->parts[first])) first++;
    for (int32_t i = first; clause == first && i < story_graph->parts[whole].end; i++)
        watcher->is_fresh[i] = false;
    watcher->is_fresh[clause] = true;
}

static bool wants_clauses(const LinkWatcher *watcher, int32_t condition) {
    return watcher->peeking || (watcher->read && watcher->wants_condition[condition]);
}

void watcher_mute_unwanted(LinkWatcher *watcher, const Program *program) {
    for (int32_t address = 0; address < program->code_size; address++) {
        const Instruction *at = &program->code[address];
        bool *is_muted = &watcher->is_muted[address];
        if (at->op == OP_WATCH)
            *is_muted = !wants_clauses(watcher, program->story_graph->parts[at->d].condition);
        if (at->op == OP_JUDGE) *is_muted = !watcher->came_out && !wants_clauses(watcher, at->d);
        if (at->op == OP_PASS) *is_muted = !watcher->passed || !watcher->wants_link[at->d];
    }
    list_surveyed(watcher, program);
}

void watcher_unmute_repeats(LinkWatcher *watcher) {
    while (watcher->repeats.count)
        watcher->is_muted[watcher->repeats.at[--watcher->repeats.count]] = false;
}

static void mute_repeats(LinkWatcher *watcher, const Game *game, const Instruction *at) {
    int32_t address = (int32_t)(at - game->program->code);
    if (!watcher->mutes_repeats || watcher->is_muted[address]) return;
    watcher->is_muted[address] = true;
    watcher->repeats.at[watcher->repeats.count++] = address;
}

static void read_clause(LinkWatcher *watcher, Game *game, const Instruction *at) {
    const StoryGraph *story_graph = game->program->story_graph;
    const ConditionPart *part = &story_graph->parts[at->d];
    if (!wants_clauses(watcher, part->condition)) return;
    PartReading *reading = &watcher->readings[at->d];
    *reading = UNKNOWN;
    if (!watcher->peeking) freshen(watcher, story_graph, at->d);
    int32_t truth = clause_truth(game, part->kind, at);
    if (truth < 0) return;
    reading->known = true;
    reading->held = truth;
    reading->left = side_of(game->slots[at->a]);
    reading->right = part->kind == PART_TRUTH ? 0 : side_of(game->slots[at->b]);
    double distance = distance_of(part->kind, reading);
    reading->to_hold = truth ? 0 : distance;
    reading->to_fail = truth ? distance : 0;
}

static void peek_at(LinkWatcher *watcher, Game *game, int32_t part, uint64_t key) {
    int32_t routine = game->program->story_graph->parts[part].peek;
    watcher->readings[part] = UNKNOWN;
    if (routine == NO_ROUTINE) return;
    LinkWatcher *own = game->watcher;
    game->watcher = watcher;
    watcher->peeking = true;
    Value unused;
    machine_evaluate(game, routine, key_for(key, KEY_TRACKED, (uint64_t)part), &unused, NULL);
    watcher->peeking = false;
    game->watcher = own;
}

static PartReading opposite(PartReading reading) {
    return (PartReading){
        reading.known,  reading.known && !reading.held, reading.skipped, NAN, NAN, reading.to_fail,
        reading.to_hold};
}

/* An `or` is the opposite of the `and` of the opposites. */
static PartReading combine(const ConditionPart *parts, const PartReading *readings, int32_t index) {
    if (parts[index].kind == PART_NOT) return opposite(readings[index + 1]);
    bool any = parts[index].kind == PART_ANY, fails = false;
    PartReading all = {true, true, readings[index + 1].skipped, NAN, NAN, 0, INFINITY};
    for (int32_t i = index + 1; i < parts[index].end; i = parts[i].end) {
        PartReading one = any ? opposite(readings[i]) : readings[i];
        fails |= one.known && !one.held;
        all.known &= one.known;
        all.held &= one.held;
        all.to_hold += one.to_hold;
        all.to_fail = MIN(all.to_fail, one.to_fail);
    }
    all.known |= fails;
    return any ? opposite(all) : all;
}

static bool judge(LinkWatcher *watcher, Game *game, int32_t index, bool held) {
    const StoryGraph *story_graph = game->program->story_graph;
    const LinkCondition *condition = &story_graph->conditions[index];
    PartReading *readings = watcher->readings;
    for (int32_t i = story_graph->parts[condition->part].end; i-- > condition->part;) {
        if (!part_is_clause(&story_graph->parts[i])) {
            readings[i] = combine(story_graph->parts, readings, i);
        } else if (condition->skips && !watcher->is_fresh[i]) {
            peek_at(watcher, game, i, ~game->state.dice);
            readings[i].skipped = true;
        }
        watcher->is_fresh[i] = false;
    }
    /* Another game may have used the watcher while this one stood at a menu within the condition.
     */
    PartReading *whole = &readings[condition->part];
    if (!whole->known || whole->held != held)
        *whole = (PartReading){true, held, false, NAN, NAN, !held, held};
    return watcher->read(watcher->context, game, index, readings);
}

const PartReading *watch_peek(LinkWatcher *watcher, Game *game, int32_t condition, uint64_t key) {
    const StoryGraph *story_graph = game->program->story_graph;
    int32_t whole = story_graph->conditions[condition].part;
    for (int32_t i = story_graph->parts[whole].end; i-- > whole;) {
        if (!part_is_clause(&story_graph->parts[i]))
            watcher->readings[i] = combine(story_graph->parts, watcher->readings, i);
        else if (story_graph->parts[i].peek_is_local)
            watcher->readings[i] = UNKNOWN;
        else
            peek_at(watcher, game, i, key);
    }
    return watcher->readings;
}

static void rehearse(Game *game, int32_t draw, int32_t condition, KeyPurpose purpose) {
    if (condition < 0 || !game->watcher->wants_condition[condition]) return;
    const LinkCondition *wanted = &game->program->story_graph->conditions[condition];
    deck_rehearse(game, draw, wanted->item, wanted->routine, purpose);
}

/* The probes of a draw meet only a few cards, so each that is wanted is read here. */
static void survey_deck(Game *game, int32_t draw) {
    Indices surveyed = game->watcher->surveyed;
    for (int32_t i = 0; i < surveyed.count; i++) {
        const SceneWays *scene = &game->program->story_graph->scenes[surveyed.at[i]];
        if (game->ready_at[surveyed.at[i] + 1] > game->state.turn) continue;
        rehearse(game, draw, scene->condition, KEY_CONDITION);
        rehearse(game, draw, scene->weight, KEY_WEIGHT);
    }
}

static bool pass(LinkWatcher *watcher, Game *game, int32_t link) {
    return watcher->passed && watcher->wants_link[link] &&
           watcher->passed(watcher->context, game, link);
}

/* `script` is -1 where none came. */
static bool arrive(LinkWatcher *watcher, Game *game, int32_t script) {
    LinkKind by = game->state.arriving;
    game->state.arriving = 0;
    bool stops =
        by == LINK_DRAW && watcher->drawn && watcher->drawn(watcher->context, game, script);
    if (script < 0) return stops;
    const SceneWays *scene = &game->program->story_graph->scenes[script];
    int32_t link = by == LINK_DRAW ? scene->draw : by == LINK_HOOK ? scene->hook : scene->due;
    return (link >= 0 && pass(watcher, game, link)) || stops;
}

static bool report(LinkWatcher *watcher, Game *game, const Instruction *at) {
    GameState *state = &game->state;
    bool stops = false;
    switch (at->op) {
    case OP_WATCH: read_clause(watcher, game, at); return false;
    case OP_JUDGE:
        if (watcher->peeking) return false;
        if (!wants_clauses(watcher, at->d)) {
            if (watcher->came_out) watcher->came_out(watcher->context, at->d, at->a);
            mute_repeats(watcher, game, at);
            return false;
        }
        stops = judge(watcher, game, at->d, at->a);
        if (!at->b) break;
        state->must_stop |= stops;
        return false;
    case OP_PASS:
        stops = pass(watcher, game, at->d);
        mute_repeats(watcher, game, at);
        break;
    case OP_ARRIVE: stops = arrive(watcher, game, at->d); break;
    default:
        if (at->a == SURVEY_DONE) {
            stops = arrive(watcher, game, -1);
            break;
        }
        state->arriving = at->a == SURVEY_DRAW ? LINK_DRAW : LINK_HOOK;
        if (at->a == SURVEY_DRAW && watcher->read) survey_deck(game, at[1].a);
        return false;
    }
    stops |= state->must_stop;
    state->must_stop = false;
    return stops;
}

bool watch_step(Game *game, const Instruction *at) {
    if (!game->watcher->owes_stop) return report(game->watcher, game, at);
    game->watcher->owes_stop = false;
    return true;
}

int32_t watch_compiled_step(Game *game, const Instruction *at) {
    LinkWatcher *watcher = game->watcher;
    if (!report(watcher, game, at)) return 0;
    watcher->owes_stop = true;
    return 1;
}
