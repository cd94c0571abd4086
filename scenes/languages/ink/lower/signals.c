/* Finds an ink story's signals by reading its code backwards from each call and tag.
 *
 * An argument that is a parameter of the function or knot around it is replaced by what each caller
 * gives, and so on outwards (constant propagation over the call graph). That only yields the names.
 * Which of them is told is settled in play, by comparing the argument's value, so a wrapper that
 * passes its argument on only sometimes is still counted rightly. */
#include "scenes/languages/ink/lower/signals.h"

#include "scenes/ast/host_effects.h"
#include "scenes/compiler/signals.h"
#include "scenes/languages/ink/load/terms.h"

#include <string.h>

enum {
    MOST_ARGUMENTS = 12,  /* a call with more is named without them */
    MOST_WRAPPERS = 4,    /* within one another */
    MOST_EFFORT = 100000, /* callers followed and values compared, in the whole story */
};

typedef struct {
    const char *code; /* as it is written */
    bool is_constant;
    Value value;
    const InkObject *read; /* the INK_VARIABLE, if it is nothing but a temporary */
} Argument;

typedef struct {
    int32_t count;
    Argument at[MOST_ARGUMENTS];
} Arguments;

/* A call, or a tag with one computed part, with what is written around its arguments. */
typedef struct {
    const InkObject *object;
    const char *kind, *before, *after;
    Arguments arguments;
    GArray *forms; /* of Arguments: those of the callers, where they add a constant */
    bool is_open;  /* it can be reached with values that no form has */
} Telling;

typedef struct {
    Lowering *l;
    GArray *tellings;
    GHashTable *callers; /* by container: a GPtrArray of the objects that lead to it or name it */
    int32_t effort;
} Finder;

/* Arguments */

static int32_t operands_of(const InkObject *object) {
    switch (object->kind) {
    case INK_OPERATOR: return INK_OPERATOR_OPERANDS[object->op];
    case INK_EXTERNAL: return object->integer;
    case INK_CALL:
        return object->target.container ? ink_parameter_count(ink_landing(object->target)) : -1;
    case INK_TURNS_SINCE:
    case INK_READ_COUNT:
    case INK_LIST_RANDOM: return 1;
    case INK_RANDOM:
    case INK_LIST_FROM_INT: return 2;
    case INK_LIST_RANGE: return 3;
    case INK_INT:
    case INK_BOOL:
    case INK_FLOAT:
    case INK_LIST:
    case INK_TARGET:
    case INK_POINTER:
    case INK_VARIABLE:
    case INK_COUNT:
    case INK_TURN:
    case INK_CHOICE_COUNT:
    case INK_STRING_END: return 0;
    default: return -1;
    }
}

/* The first object of the expression that ends just before `end`, or NULL if that is not plain. */
static InkObject *expression_before(InkObject *end) {
    InkObject *at = end;
    for (int32_t wanted = 1; wanted > 0; wanted--) {
        if (at->index <= 0 || operands_of(--at) < 0) return NULL;
        wanted += operands_of(at);
        for (int open = at->kind == INK_STRING_END; open;) {
            if (at->index <= 0) return NULL;
            at--;
            open += (at->kind == INK_STRING_END) - (at->kind == INK_STRING_START);
        }
    }
    return at;
}

static Argument argument_of(Lowering *l, InkObject *first, const InkObject *end) {
    Argument argument = {.code = ink_spell_code(l->arena, first, end)};
    if (first->kind == INK_STRING_START) {
        argument.is_constant = ink_fixed_string(l, first, &argument.value) == end - 1;
    } else if (first + 1 == end) {
        argument.is_constant = ink_literal(l, first, &argument.value);
        if (!argument.is_constant && first->kind == INK_VARIABLE && !first->global)
            argument.read = first;
    }
    return argument;
}

static bool read_arguments(Lowering *l, InkObject *end, int32_t count, Arguments *arguments) {
    if (count < 0 || count > MOST_ARGUMENTS) return false;
    for (int32_t i = count; i-- > 0;) {
        InkObject *first = expression_before(end);
        if (!first) return false;
        arguments->at[i] = argument_of(l, first, end);
        end = first;
    }
    arguments->count = count;
    return true;
}

static int32_t constants_in(const Arguments *arguments) {
    int32_t constants = 0;
    for (int32_t i = 0; i < arguments->count; i++) constants += arguments->at[i].is_constant;
    return constants;
}

/* Wrappers */

/* Parameters are taken from the stack, so the last comes first. -1 if it is none. */
static int32_t parameter_position(const InkContainer *scene, const InkObject *read) {
    if (!read || !scene || read->parent->scene != scene) return -1;
    int32_t count = scene->count && scene->content->kind == INK_ASSIGN
                        ? ink_parameter_count(scene->content)
                        : 0;
    for (int32_t i = 0; i < count; i++)
        if (g_str_equal(scene->content[i].text, read->text)) return count - 1 - i;
    return -1;
}

/* How often the container sets the temporary, or lends it to a function that might. */
static int32_t changes_of(const InkContainer *container, const char *name) {
    int32_t changes = 0;
    for (const InkObject *at = container->content; at < ink_end(container); at++)
        if (at->kind == INK_CONTAINER)
            changes += changes_of(at->container, name);
        else if (at->kind == INK_ASSIGN || at->kind == INK_POINTER)
            changes += g_str_equal(at->text, name);
    for (int32_t i = 0; i < container->named_count; i++)
        changes += changes_of(container->named[i], name);
    return changes;
}

static bool read_caller(Lowering *l, InkObject *caller, const InkContainer *scene,
                        Arguments *given) {
    if (caller->kind == INK_TARGET) return false;
    InkObject *end = caller;
    if (end->index > 0 && end[-1].kind == INK_THREAD) end--;
    if (caller->kind != INK_CALL && end->index > 0 && end[-1].kind == INK_EVAL_END) end--;
    return read_arguments(l, end, ink_parameter_count(scene->content), given);
}

static void settle(Telling *telling, const Arguments *form) {
    telling->is_open |= constants_in(form) < form->count;
    if (constants_in(form) > constants_in(&telling->arguments))
        g_array_append_vals(telling->forms, form, 1);
}

static void follow_callers(Finder *f, Telling *telling, const Arguments *form,
                           const InkContainer *scene, int depth) {
    bool passes_on = false;
    for (int32_t i = 0; i < form->count; i++) {
        if (parameter_position(scene, form->at[i].read) < 0) continue;
        passes_on = true;
        telling->is_open |= changes_of(scene, form->at[i].read->text) > 1;
    }
    const GPtrArray *callers = passes_on ? g_hash_table_lookup(f->callers, scene) : NULL;
    if (!callers || depth == MOST_WRAPPERS || f->effort > MOST_EFFORT) {
        settle(telling, form);
        return;
    }
    for (guint each = 0; each < callers->len; each++, f->effort++) {
        InkObject *caller = callers->pdata[each];
        Arguments given, outer = *form;
        if (!read_caller(f->l, caller, scene, &given)) {
            settle(telling, form);
            continue;
        }
        for (int32_t i = 0; i < form->count; i++) {
            int32_t position = parameter_position(scene, form->at[i].read);
            if (position >= 0) outer.at[i] = given.at[position];
        }
        follow_callers(f, telling, &outer, caller->parent->scene, depth + 1);
    }
}

static void note_caller(Finder *f, InkObject *object) {
    if (object->kind != INK_CALL && object->kind != INK_DIVERT && object->kind != INK_TUNNEL &&
        object->kind != INK_TARGET)
        return;
    const InkContainer *called = object->target.container;
    if (!called || object->target.index || called->scene != called) return;
    GPtrArray *callers = g_hash_table_lookup(f->callers, called);
    if (!callers) g_hash_table_insert(f->callers, (gpointer)called, callers = g_ptr_array_new());
    g_ptr_array_add(callers, object);
}

/* Sites */

static int32_t declare(Lowering *l, const InkObject *object, const char *kind, const char *name) {
    const InkContainer *scene = ink_scene_of(l, object);
    Item item = compiler_item(l->compiler, object->place);
    item.scene = scene ? l->containers[scene->id].script : -1;
    item.kind = kind;
    item.id = name;
    return signals_declare(l->compiler, item);
}

static SignalSite *add_site(Lowering *l, const InkObject *object, size_t cases, bool is_text) {
    SignalSite *site = ARENA_NEW(l->arena, SignalSite), **last = &ink_facts(l, object)->signals;
    site->cases = arena_alloc(l->arena, cases * sizeof(SignalCase));
    site->is_text = is_text;
    while (*last) last = &(*last)->next;
    return *last = site;
}

static void add_plain_site(Lowering *l, const InkObject *object, int32_t signal, bool is_text) {
    SignalSite *site = add_site(l, object, 1, is_text);
    site->cases[site->case_count++].signal = signal;
}

/* What a form leaves open keeps the name that it has at the call itself. */
static const char *name_of(Lowering *l, const Telling *telling, const Arguments *form) {
    bool is_call = telling->object->kind == INK_EXTERNAL;
    g_autoptr(GString) name = g_string_new(telling->before);
    for (int32_t i = 0; i < form->count; i++) {
        bool is_constant = form->at[i].is_constant;
        const char *code = (is_constant ? form : &telling->arguments)->at[i].code;
        if (is_call)
            g_string_append_printf(name, "%s%s", i ? ", " : "", code);
        else if (is_constant && *code == '"')
            g_string_append_len(name, code + 1, (gssize)strlen(code) - 2);
        else
            g_string_append_printf(name, is_constant ? "%s" : "{%s}", code);
    }
    g_string_append(name, telling->after);
    return is_call ? arena_strdup(l->arena, name->str) : ink_tidy(l->arena, name->str);
}

/* Whether the telling could be reached with the form's values. */
static bool fits(const Telling *telling, const Arguments *form) {
    const Arguments *own = &telling->arguments;
    if (form->count != own->count || constants_in(form) < form->count) return false;
    for (int32_t i = 0; i < own->count; i++)
        if (own->at[i].is_constant && own->at[i].value.bits != form->at[i].value.bits) return false;
    return true;
}

/* A call with a computed argument may happen to be one that is written out elsewhere. */
static void borrow_forms(Finder *f, const Telling *telling, GArray *forms) {
    for (guint i = 0; i < f->tellings->len && f->effort <= MOST_EFFORT; i++) {
        const Telling *other = &g_array_index(f->tellings, Telling, i);
        if (other == telling || other->object->external != telling->object->external) continue;
        for (guint each = 0; each <= other->forms->len; each++, f->effort++) {
            const Arguments *form =
                each ? &g_array_index(other->forms, Arguments, each - 1) : &other->arguments;
            if (fits(telling, form)) g_array_append_vals(forms, form, 1);
        }
    }
}

static gint by_most_constants(gconstpointer one, gconstpointer other) {
    return constants_in(other) - constants_in(one);
}

static void add_case(Lowering *l, SignalSite *site, const Telling *telling, const Arguments *form) {
    SignalCase added = {.signal =
                            declare(l, telling->object, telling->kind, name_of(l, telling, form))};
    for (int32_t i = 0; i < site->case_count; i++)
        if (site->cases[i].signal == added.signal) return;
    for (int32_t i = 0; i < site->varying; i++) {
        const Argument *argument = &form->at[form->count - site->depths[i]];
        added.is_tested[i] = argument->is_constant;
        added.values[i] = argument->value;
    }
    site->cases[site->case_count++] = added;
}

static void add_telling_site(Finder *f, const Telling *telling) {
    const Arguments *own = &telling->arguments;
    int32_t varying = own->count - constants_in(own);
    bool is_call = telling->object->kind == INK_EXTERNAL;
    g_autoptr(GArray) forms = g_array_new(FALSE, FALSE, sizeof(Arguments));
    if (varying && varying <= STEP_INPUTS) {
        g_array_append_vals(forms, telling->forms->data, telling->forms->len);
        if (telling->is_open && is_call) borrow_forms(f, telling, forms);
        g_array_sort(forms, by_most_constants);
    }
    SignalSite *site = add_site(f->l, telling->object, forms->len + 1, !is_call);
    for (int32_t i = 0; forms->len && i < own->count; i++)
        if (!own->at[i].is_constant) site->depths[site->varying++] = own->count - i;
    for (guint i = 0; i < forms->len; i++)
        add_case(f->l, site, telling, &g_array_index(forms, Arguments, i));
    if (telling->is_open || !forms->len) add_case(f->l, site, telling, own);
}

static void add_telling(Finder *f, Telling telling) {
    telling.forms = g_array_new(FALSE, FALSE, sizeof(Arguments));
    follow_callers(f, &telling, &telling.arguments, telling.object->parent->scene, 0);
    g_array_append_val(f->tellings, telling);
}

static void clear_telling(gpointer telling) { g_array_unref(((Telling *)telling)->forms); }

/* The kinds of signal */

static void find_call(Finder *f, InkObject *call) {
    Telling telling = {call, "call", arena_printf(f->l->arena, "%s(", call->external->name),
                       .after = ")"};
    if (!read_arguments(f->l, call, call->integer, &telling.arguments)) telling.after = "...)";
    add_telling(f, telling);
}

/* The choice in whose brackets the object stands, or NULL. */
static const InkObject *choice_around(const InkObject *object) {
    const InkObject *at = object;
    for (int open = 1; open; at++) {
        if (at == ink_end(object->parent) || at->kind == INK_CHOICE) return NULL;
        if (at->kind == INK_STRING_START && open == 1) return NULL;
        open += (at->kind == INK_STRING_START) - (at->kind == INK_STRING_END);
    }
    while (at < ink_end(object->parent) && at->kind != INK_EVAL_END) at++;
    return at + 1 < ink_end(object->parent) && at[1].kind == INK_CHOICE ? at + 1 : NULL;
}

/* A tag of words around one variable, as in `# achievement: {name}`. */
static bool find_computed_tag(Finder *f, InkTerm tag) {
    InkObject *output = NULL;
    for (InkObject *at = tag.first + 1; at < tag.last; at++) {
        if (at->kind == INK_TEXT) continue;
        if (output || tag.last - at < 4 || at->kind != INK_EVAL_START || at[2].kind != INK_OUTPUT)
            return false;
        output = at + 2;
        at += 3;
    }
    if (!output) return false;
    Telling telling = {output, "tag", ink_spell(f->l->arena, tag.first + 1, output - 2),
                       .after = ink_spell(f->l->arena, output + 2, tag.last)};
    if (!read_arguments(f->l, output, 1, &telling.arguments)) return false;
    add_telling(f, telling);
    return true;
}

/* A line's id is no news to the host, and the line itself is counted. */
static void find_tag(Finder *f, InkObject *start) {
    Lowering *l = f->l;
    InkTerm tag = ink_term(l->arena, start, ink_end(start->parent));
    const char *name = ink_tidy(l->arena, tag.text);
    if (!*name || g_str_has_prefix(name, "line:")) return;
    const InkObject *choice = choice_around(start);
    if (!choice && find_computed_tag(f, tag)) return;
    add_plain_site(l, choice ? ink_landing(choice->target) : start, declare(l, start, "tag", name),
                   true);
}

/* A line is a command if it has the usual marker, or the manifest gives it an effect. */
static void find_command(Lowering *l, const InkObject *object, const char *line) {
    if (!g_str_has_prefix(line, ">>>") && !host_effect_for(l->ast, MESSAGE_COMMAND, line)) return;
    const char *name = ink_tidy(l->arena, line + strspn(line, ">"));
    if (*name) add_plain_site(l, object, declare(l, object, "command", name), true);
}

/* A choice's label is placed at the choice, and a gather's at itself. */
static void find_label(Lowering *l, const InkObject *written, InkContainer *container,
                       const char *label) {
    const char *scene = ink_scene_name(l->story, container);
    const char *name = scene ? arena_printf(l->arena, "%s.%s", scene, label) : label;
    add_plain_site(l, ink_landing((InkTarget){.container = container}),
                   declare(l, written, "label", name), false);
}

static void find_in(Finder *f, InkContainer *container) {
    Lowering *l = f->l;
    if (container->role == INK_ROLE_LABEL)
        find_label(l, container->object, container, container->name);
    for (InkObject *at = container->content; at < ink_end(container); at++) {
        const InkPassage *passage = l->names.passages[at->id];
        if (passage) find_command(l, at, passage->text);
        if (at->kind == INK_CONTAINER)
            find_in(f, at->container);
        else if (at->kind == INK_EXTERNAL)
            find_call(f, at);
        else if (at->kind == INK_TAG || at->kind == INK_TAG_START)
            find_tag(f, at);
        else if (at->kind == INK_CHOICE && at->target.container->label)
            find_label(l, at, at->target.container, at->target.container->label);
    }
    for (int32_t i = 0; i < container->named_count; i++) find_in(f, container->named[i]);
}

static void free_callers(gpointer callers) { g_ptr_array_unref(callers); }

void ink_find_signals(Lowering *l) {
    g_autoptr(GArray) tellings = g_array_new(FALSE, FALSE, sizeof(Telling));
    g_autoptr(GHashTable) callers = g_hash_table_new_full(NULL, NULL, NULL, free_callers);
    g_array_set_clear_func(tellings, clear_telling);
    Finder f = {l, tellings, callers, 0};
    INK_EACH_OBJECT(l->story, object) { note_caller(&f, object); }
    find_in(&f, l->story->root);
    for (guint i = 0; i < tellings->len; i++)
        add_telling_site(&f, &g_array_index(tellings, Telling, i));
    size_t signals = (size_t)catalog_count(l->compiler->builder->program->catalog, ITEM_SIGNAL);
    l->signal_copies = arena_alloc(l->arena, (signals + 1) * sizeof(int32_t));
}

void walk_signals(Walker *w) {
    for (const SignalSite *site = ink_facts(w->l, w->at)->signals; site; site = site->next) {
        if (site->is_text && walk_text_use(w) == TEXT_LABEL) continue;
        if (site->varying && site->depths[0] > w->depth) continue;
        InkStep *step = walk_step(w, STEP_SIGNAL);
        step->site = site;
        for (int32_t i = 0; i < site->varying; i++)
            step->in[i] = w->stack[w->depth - site->depths[i]];
        for (int32_t i = 0; i < site->case_count; i++) w->l->signal_copies[site->cases[i].signal]++;
    }
}
