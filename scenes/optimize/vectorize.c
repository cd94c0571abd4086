/* Turns the body of a loop over a list into a Scan (model/program/scan.h), by if-conversion.
 *
 * The body is followed in the order of its addresses. Each route through it has a mask of the
 * members that take it, and says which register holds each scratch slot. Steps that are alike are
 * shared (value numbering), and those that nothing needs are dropped at the end. */
#include "scenes/optimize/liveness.h"
#include "scenes/optimize/passes.h"
#include "scenes/optimize/rewrite.h"

enum { LONGEST_BODY = 96, MOST_REGISTERS = 250, MOST_HELD = 16, NONE = -1 };

typedef struct {
    int32_t when; /* NONE where no member comes */
    int32_t held_count;
    struct {
        int32_t slot, in;
    } held[MOST_HELD];
} Route;

typedef struct {
    const Program *program;
    const Liveness *liveness;
    int32_t zero, one;              /* constants */
    int32_t top, next;              /* the body's first address, and that of its NEXT */
    Route routes[LONGEST_BODY + 1]; /* those that come to each address from `top` on */
    ScanStep steps[MOST_REGISTERS]; /* by register */
    int32_t register_count;
    Scan scan;
    bool has_failed;
} Body;

static bool same_step(const ScanStep *old, const ScanStep *step) {
    /* A value that was safe for every member is safe for fewer. */
    bool covers =
        old->when == step->when || (step->kind == SCAN_COMPUTE && old->when == SCAN_EVERY_LANE);
    return old->kind == step->kind && old->op == step->op && old->left == step->left &&
           old->right == step->right && old->operand == step->operand && covers &&
           old->may_fault == step->may_fault;
}

static int32_t add_step(Body *body, ScanStepKind kind, Op op, const int32_t inputs[3],
                        int32_t operand, bool may_fault) {
    bool needs_when = kind != SCAN_COMPUTE || may_fault;
    ScanStep step = {kind,
                     op,
                     (uint8_t)inputs[0],
                     (uint8_t)inputs[1],
                     needs_when ? (uint8_t)inputs[2] : SCAN_EVERY_LANE,
                     may_fault,
                     operand};
    for (int32_t i = SCAN_FIRST_STEP; i < body->register_count; i++)
        if (same_step(&body->steps[i], &step)) return i;
    body->has_failed |= body->register_count == MOST_REGISTERS;
    if (body->has_failed) return SCAN_MEMBER;
    body->steps[body->register_count] = step;
    return body->register_count++;
}

static int32_t combine(Body *body, ScanStepKind kind, int32_t left, int32_t right, int32_t when) {
    return add_step(body, kind, OP_MOVE, (int32_t[]){left, right, when}, 0, false);
}

static int32_t find_held(const Route *route, int32_t slot) {
    for (int32_t i = 0; i < route->held_count; i++)
        if (route->held[i].slot == slot) return i;
    return NONE;
}

static int32_t read_slot(Body *body, const Route *route, int32_t slot) {
    int32_t i = find_held(route, slot);
    if (i != NONE) return route->held[i].in;
    if (slot == body->scan.member) return SCAN_MEMBER;
    return add_step(body, SCAN_LOAD, OP_MOVE, (int32_t[]){0, 0, 0}, slot, false);
}

static void hold(Body *body, Route *route, int32_t slot, int32_t in) {
    int32_t i = find_held(route, slot);
    body->has_failed |= i == NONE && route->held_count == MOST_HELD;
    if (body->has_failed) return;
    if (i == NONE) i = route->held_count++;
    route->held[i].slot = slot;
    route->held[i].in = in;
}

/* Where both sides of one branch meet again, the mask is the one from before the branch. */
static int32_t either(Body *body, int32_t one, int32_t other) {
    if (one == NONE) return other;
    const ScanStep *a = &body->steps[MAX(one, other)], *b = &body->steps[MIN(one, other)];
    if (a->kind == SCAN_EXCEPT && a->right == MIN(one, other)) return a->left;
    if (a->kind == SCAN_BRANCH && b->kind == SCAN_BRANCH && a->op != b->op &&
        op_relation(a->op) == op_relation(b->op) && a->left == b->left && a->right == b->right &&
        a->when == b->when)
        return a->when;
    return combine(body, SCAN_EITHER, one, other, 0);
}

static void stop(Body *body, int32_t when) {
    body->scan.stops = either(body, body->scan.stops, when);
}

static void go_to(Body *body, const Route *route, int32_t from, int32_t to) {
    if (to <= from || to > body->next) {
        stop(body, route->when);
        return;
    }
    Route *there = &body->routes[to - body->top];
    if (there->when == NONE) {
        *there = *route;
        return;
    }
    Route merged = {either(body, there->when, route->when), 0, {{0}}};
    for (int32_t i = 0; i < there->held_count; i++) {
        int32_t slot = there->held[i].slot, theirs = there->held[i].in,
                ours = find_held(route, slot);
        if (ours == NONE || is_dead_at(body->liveness, slot, to)) continue;
        ours = route->held[ours].in;
        hold(body, &merged, slot,
             ours == theirs ? ours : combine(body, SCAN_SELECT, ours, theirs, route->when));
    }
    *there = merged;
}

static int32_t test(Body *body, const Route *route, Op branch, int32_t left, int32_t right) {
    left = read_slot(body, route, left);
    right = op_relation(branch) == RELATION_TRUTH ? left : read_slot(body, route, right);
    return add_step(body, SCAN_BRANCH, branch, (int32_t[]){left, right, route->when}, 0, false);
}

static void take_branch(Body *body, const Route *route, const Instruction *at, int32_t address) {
    Route taken = *route, passed = *route;
    if (at->op == OP_UNLESS_KIND) {
        int32_t inputs[] = {read_slot(body, route, at->a), 0, route->when};
        taken.when = add_step(body, SCAN_BRANCH, at->op, inputs, at->b, false);
        passed.when = combine(body, SCAN_EXCEPT, route->when, taken.when, 0);
    } else {
        Op opposite = op_branch(op_relation(at->op), op_has(at->op, JUMPS_IF_FALSE));
        taken.when = test(body, route, at->op, at->a, at->b);
        passed.when = test(body, route, opposite, at->a, at->b);
    }
    go_to(body, &taken, address, at->c);
    go_to(body, &passed, address, address + 1);
}

static bool is_scanned(Relation relation) {
    return relation != RELATION_TYPED && relation != RELATION_APART;
}

/* The register of what the instruction gives, or NONE if a scan cannot work that out. */
static int32_t value_of(Body *body, const Route *route, const Instruction *at) {
    if (op_is_comparison(at->op) && is_scanned(op_relation(at->op))) {
        int32_t holds = test(body, route, op_branch(op_relation(at->op), true), at->b, at->c);
        return combine(body, SCAN_SELECT, read_slot(body, route, body->one),
                       read_slot(body, route, body->zero), holds);
    }
    bool is_arithmetic = op_has(at->op, IS_ARITHMETIC);
    if (!is_arithmetic && at->op != OP_MOVE && at->op != OP_GET && at->op != OP_GET_FIELD &&
        at->op != OP_EXISTS)
        return NONE;
    int32_t left = read_slot(body, route, at->b);
    if (at->op == OP_MOVE) return left;
    bool is_binary = is_arithmetic && !op_has(at->op, IS_UNARY);
    int32_t inputs[] = {left, is_binary ? read_slot(body, route, at->c) : left, route->when};
    if (is_arithmetic)
        return add_step(body, SCAN_COMPUTE, at->op, inputs, 0, !(at->d & ARITHMETIC_CANNOT_FAULT));
    int32_t column = at->op == OP_EXISTS ? body->program->entities.present : at->c;
    return add_step(body, SCAN_COMPUTE, at->op, inputs, column, at->op == OP_GET);
}

static void add_result(Body *body, const Route *route, ScanResultKind kind, int32_t value,
                       int32_t slot, int32_t winner) {
    Scan *scan = &body->scan;
    body->has_failed |= scan->result_count == SCAN_MOST_RESULTS;
    if (body->has_failed) return;
    scan->results[scan->result_count++] =
        (ScanResult){kind, (uint8_t)route->when, (uint8_t)value, slot, winner};
}

/* False if the instruction does something that a scan cannot. */
static bool take_effect(Body *body, Route *route, const Instruction *at) {
    if (at->op == OP_APPEND) {
        add_result(body, route, SCAN_APPEND, read_slot(body, route, at->b), at->a, NONE);
        return true;
    }
    if ((at->op == OP_KEEP_HIGHEST || at->op == OP_KEEP_LOWEST) && at->d == body->scan.member) {
        /* The sum faults wherever the value is no number. */
        Instruction sum = {.op = OP_ADD, .b = at->b, .c = body->zero};
        add_result(body, route, at->op == OP_KEEP_HIGHEST ? SCAN_HIGHEST : SCAN_LOWEST,
                   value_of(body, route, &sum), at->c, at->a);
        return true;
    }
    if (operand_role(at, OPERAND_A) != ROLE_OUT || at->a == body->scan.member) return false;
    if (is_dead_at(body->liveness, at->a, body->next) &&
        is_dead_at(body->liveness, at->a, body->top)) {
        int32_t value = value_of(body, route, at);
        if (value != NONE) hold(body, route, at->a, value);
        return value != NONE;
    }
    if (at->op != OP_ADD || at->b != at->a) return false;
    if (at->c == body->one)
        add_result(body, route, SCAN_COUNT, SCAN_MEMBER, at->a, NONE);
    else
        add_result(body, route, SCAN_SUM, read_slot(body, route, at->c), at->a, NONE);
    return true;
}

static void follow_body(Body *body) {
    for (int32_t address = body->top; address < body->next && !body->has_failed; address++) {
        const Instruction *at = &body->program->code[address];
        Route *route = &body->routes[address - body->top];
        if (route->when == NONE) continue;
        if (at->op == OP_JUMP)
            go_to(body, route, address, at->c);
        else if (at->op == OP_UNLESS_KIND ||
                 (op_is_branch(at->op) && is_scanned(op_relation(at->op))))
            take_branch(body, route, at, address);
        else if (take_effect(body, route, at))
            go_to(body, route, address, address + 1);
        else
            stop(body, route->when);
    }
}

/* Whether one member's result could change what the body does with a later one. */
static bool feeds_back(const Body *body) {
    const Program *program = body->program;
    g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
    g_hash_table_add(written, GINT_TO_POINTER(body->scan.member));
    for (int32_t i = 0; i < body->scan.result_count; i++) {
        const int32_t slots[] = {body->scan.results[i].slot, body->scan.results[i].winner};
        for (size_t j = 0; j < G_N_ELEMENTS(slots) && slots[j] != NONE; j++)
            if (!g_hash_table_add(written, GINT_TO_POINTER(slots[j])) ||
                program_column_of(program, slots[j]) >= 0)
                return true;
    }
    for (int32_t i = SCAN_FIRST_STEP; i < body->register_count; i++)
        if (body->steps[i].kind == SCAN_LOAD &&
            g_hash_table_contains(written, GINT_TO_POINTER(body->steps[i].operand)))
            return true;
    return false;
}

static ScanStep *load_at(Scan *scan, uint8_t in) {
    ScanStep *step = in >= SCAN_FIRST_STEP ? &scan->steps[in - SCAN_FIRST_STEP] : NULL;
    return step && (step->kind == SCAN_LOAD || step->kind == SCAN_SCALAR) ? step : NULL;
}

static void spread(Scan *scan, uint8_t in) {
    if (load_at(scan, in)) load_at(scan, in)->kind = SCAN_LOAD;
}

/* A slot is spread over all lanes only if some step cannot take it as a single value. */
static void choose_scalars(Scan *scan) {
    ScanStep *end = scan->steps + scan->step_count;
    for (ScanStep *step = scan->steps; step < end; step++)
        if (step->kind == SCAN_LOAD) step->kind = SCAN_SCALAR;
    for (ScanStep *step = scan->steps; step < end; step++) {
        if (step->kind == SCAN_SCALAR) continue;
        bool takes_scalars = (step->kind == SCAN_BRANCH || step->kind == SCAN_COMPUTE) &&
                             (op_has(step->op, IS_ARITHMETIC) || op_relation(step->op));
        if (!takes_scalars || load_at(scan, step->right)) spread(scan, step->left);
        if (!takes_scalars) spread(scan, step->right);
    }
    for (int32_t i = 0; i < scan->result_count; i++) spread(scan, scan->results[i].value);
}

/* Keeps the steps that a result, a stop or a possible fault needs. False if there are too many. */
static bool keep_needed_steps(Body *body) {
    Scan *scan = &body->scan;
    bool needed[MOST_REGISTERS] = {false};
    uint8_t moved[MOST_REGISTERS] = {SCAN_MEMBER, SCAN_EVERY_LANE};
    if (scan->stops != NONE) needed[scan->stops] = true;
    for (int32_t i = 0; i < scan->result_count; i++)
        needed[scan->results[i].when] = needed[scan->results[i].value] = true;
    for (int32_t i = body->register_count; i-- > SCAN_FIRST_STEP;) {
        const ScanStep *step = &body->steps[i];
        needed[i] |= step->may_fault;
        if (needed[i]) needed[step->left] = needed[step->right] = needed[step->when] = true;
    }
    for (int32_t i = SCAN_FIRST_STEP; i < body->register_count; i++) {
        if (!needed[i]) continue;
        if (scan->step_count == G_N_ELEMENTS(scan->steps)) return false;
        moved[i] = (uint8_t)(SCAN_FIRST_STEP + scan->step_count);
        ScanStep *step = &scan->steps[scan->step_count++];
        *step = body->steps[i];
        step->left = moved[step->left];
        step->right = moved[step->right];
        step->when = moved[step->when];
    }
    if (scan->stops != NONE) scan->stops = moved[scan->stops];
    for (int32_t i = 0; i < scan->result_count; i++) {
        scan->results[i].when = moved[scan->results[i].when];
        scan->results[i].value = moved[scan->results[i].value];
    }
    choose_scalars(scan);
    return true;
}

static bool starts_loop(const Program *program, int32_t address) {
    const Instruction *walk = &program->code[address];
    if (walk->op != OP_WALK) return false;
    const Instruction *next = &program->code[walk->c];
    return next->op == OP_NEXT && next->c == address + 1 && walk->c - next->c <= LONGEST_BODY;
}

static bool convert(Body *body, int32_t next) {
    const Instruction *loop = &body->program->code[next];
    body->top = loop->c;
    body->next = next;
    body->register_count = SCAN_FIRST_STEP;
    body->scan = (Scan){.stops = NONE, .member = loop->a};
    body->has_failed = false;
    for (int32_t i = 0; i <= next - body->top; i++) body->routes[i].when = NONE;
    body->routes[0] = (Route){.when = SCAN_EVERY_LANE};
    follow_body(body);
    bool some_go_round = body->routes[next - body->top].when != NONE;
    return !body->has_failed && some_go_round && !feeds_back(body) && keep_needed_steps(body);
}

void vectorize(Program *program) {
    g_autofree Body *body = g_new0(Body, 1);
    body->zero = rewrite_constant(program, value_number(0));
    body->one = rewrite_constant(program, value_number(1));
    g_auto(Liveness) liveness = liveness_find(program);
    body->program = program;
    body->liveness = &liveness;
    g_autoptr(GArray) scans = g_array_new(FALSE, FALSE, sizeof(Scan));
    for (int32_t address = 0; address < program->code_size; address++) {
        if (starts_loop(program, address) && convert(body, program->code[address].c))
            set_d(&program->code[address], (int32_t)g_array_append_val(scans, body->scan)->len);
    }
    program->scans = program_keep(program, scans);
}
