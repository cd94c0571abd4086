/* Finds the edges of the control-flow graph, and the places where it is entered. */
#include "model/program/control_flow.h"

Successors successors_of(const Program *program, int32_t address) {
    return (Successors){program, &program->code[address], 0, 0};
}

static bool go_to(Successors *successors, int32_t address) {
    successors->to = address;
    return true;
}

/* A menu leads to each of its offers, and to its own target only if all of them have guards. */
static bool next_of_menu(Successors *successors, int32_t step) {
    const Menu *menu = &successors->program->menus[successors->at->a];
    const Offer *offers = successors->program->offers + menu->first_offer;
    if (step < menu->offer_count) return go_to(successors, offers[step].target);
    for (int32_t i = 0; i < menu->offer_count; i++)
        if (clause_is_always(offers[i].guard)) return false;
    return step == menu->offer_count && go_to(successors, successors->at->c);
}

bool successors_next(Successors *successors) {
    const Instruction *at = successors->at;
    int32_t step = successors->step++;
    if (operand_role(at, OPERAND_A) == ROLE_MENU) return next_of_menu(successors, step);
    step += op_has(at->op, NEVER_GOES_ON);
    if (step == 0) return go_to(successors, (int32_t)(at - successors->program->code) + 1);
    return step == 1 && op_jumps(at->op) && go_to(successors, at->c);
}

typedef struct {
    AddressVisitor *visit;
    void *context;
} Visit;

static void visit_entry(Visit v, int32_t *address) {
    if (*address != NO_ROUTINE) v.visit(v.context, address, false);
}

static void visit_scripts(const Program *program, Visit v) {
    for (int32_t i = 0; i < program->script_count; i++) {
        visit_entry(v, &program->scripts[i].entry);
        visit_entry(v, &program->scripts[i].condition);
    }
    for (int32_t i = 0; i < program->deck.size; i++) {
        CardRule *rule = &program->deck.rules[program->deck.order[i]];
        visit_entry(v, &rule->condition);
        visit_entry(v, &rule->weigh);
    }
}

static void visit_menus(const Program *program, Visit v) {
    for (int32_t i = 0; i < program->offer_count; i++)
        visit_entry(v, &program->offer_notes[i].label);
    for (const Menu *menu = program->menus; menu < program->menus + program->menu_count; menu++) {
        for (int32_t i = 0; i < menu->offer_count; i++)
            v.visit(v.context, &program->offers[menu->first_offer + i].target, true);
        for (int32_t i = 0; i < menu->advice_count; i++) {
            AdviceLine *line = &program->advice[menu->first_advice + i];
            visit_entry(v, &line->condition);
            visit_entry(v, &line->skill);
            visit_entry(v, &line->text);
        }
    }
}

void program_each_address(const Program *program, AddressVisitor *visit, void *context) {
    Visit v = {visit, context};
    /* Whether the addresses may change is the visitor's business, as it is for those in arrays. */
    Program *fields = (Program *)program;
    visit_entry(v, &fields->entry);
    visit_entry(v, &fields->halt);
    visit_entry(v, &fields->advisers);
    visit_entry(v, &fields->given);
    if (program->catalog->generation) visit_entry(v, &fields->generation.routine);
    if (program->catalog->clock) visit_entry(v, &fields->clock.routine);
    visit_scripts(program, v);
    visit_menus(program, v);
    for (guint i = 0; i < program->catalog->tracked->len; i++)
        visit_entry(v, &program->tracked[i].routine);
    for (int32_t i = 0; i < program->catalog->metric_count; i++)
        visit_entry(v, &program->metrics[i].routine);
    for (int32_t i = 0; i < program->goal_count; i++) visit_entry(v, &program->goals[i].routine);
    for (guint i = 0; i < program->chooser_routines->len; i++)
        visit_entry(v, program->chooser_routines->pdata[i]);
}

/* NOLINTNEXTLINE(readability-non-const-parameter) */
static void note_arrival(void *arrivals, int32_t *address, bool is_offer) {
    ((uint8_t *)arrivals)[*address] |= is_offer ? ARRIVAL_JUMP : ARRIVAL_ENTRY;
}

uint8_t *program_arrivals(const Program *program) {
    uint8_t *arrivals = g_new0(uint8_t, (gsize)program->code_size + 1);
    program_each_address(program, note_arrival, arrivals);
    for (const Instruction *at = program->code; at < program->code + program->code_size; at++) {
        if (op_jumps(at->op)) arrivals[at->c] |= ARRIVAL_JUMP;
        if (operand_role(at, OPERAND_C) == ROLE_ROUTINE && at->c != NO_ROUTINE)
            arrivals[at->c] |= ARRIVAL_ENTRY;
    }
    return arrivals;
}
