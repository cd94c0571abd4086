/* Evaluates expressions on abstract values, which say all that each may give. */
#include "scenes/languages/dendry/js/slice/slicer.h"

#include <string.h>

static const Possible A_NUMBER = {.flags = MAY_BE_NUMBER}, A_BOOLEAN = {.flags = MAY_BE_BOOLEAN},
                      NOTHING = {.flags = MAY_BE_NOTHING};

/* Members of the engine, its state and its scenes that have no bearing on play. */
static const char *const FOR_DISPLAY[] = {"ui",
                                          "disableSaves",
                                          "enableTranscript",
                                          "bg",
                                          "sprites",
                                          "content",
                                          "contentHistory",
                                          "currentContent",
                                          "tempCurrentContent",
                                          "cardImage",
                                          "image",
                                          "faceImage",
                                          "setBg",
                                          "audio",
                                          "style",
                                          NULL};

/* These are read to tell one entry of a menu from another, and changed only for show. */
static const char *const WORDING[] = {"title", "subtitle", "unavailableSubtitle", NULL};

enum { OF_THE_ENGINE = MAY_BE_ENGINE | MAY_BE_ENGINE_PART };

Possible slicer_engine_part(Slicer *s) {
    return slicer_string(s, ANY_TEXT, MAY_BE_ENGINE_PART | MAY_BE_NUMBER);
}

static bool is_empty(Possible value) { return !value.flags && !value.strings && !value.objects; }

static bool is_for_display(const JsNode *member) {
    return js_member_name(member) && g_strv_contains(FOR_DISPLAY, js_member_name(member));
}

/* ---- premises ----
 * A game that walks all its qualities picks some out by their names. Without this, it would seem to
 * read and write every one. */

/* If the condition holds only where a variable starts or ends with some text, gives the patterns
 * and sets `name`. Otherwise gives 0. */
static Set patterns_tested(Slicer *s, const JsNode *test, const char **name) {
    if (js_is(test, JS_NODE_BINARY, "||")) {
        Set one = patterns_tested(s, test->a, name);
        Set other = one ? patterns_tested(s, test->b, name) : 0;
        return other ? strings_union(s->sets, one, other) : 0;
    }
    const char *method = test->kind == JS_NODE_CALL ? js_member_name(test->a) : NULL;
    bool starts = !g_strcmp0(method, "startsWith"), ends = !g_strcmp0(method, "endsWith");
    if ((!starts && !ends) || js_count(test->list) != 1 || test->list->kind != JS_NODE_STRING ||
        test->a->a->kind != JS_NODE_NAME || (*name && !g_str_equal(*name, test->a->a->text)))
        return 0;
    *name = test->a->a->text;
    Set text = strings_of(s->sets, test->list->text), any = strings_of(s->sets, ANY_TEXT);
    return starts ? strings_join(s->sets, text, any) : strings_join(s->sets, any, text);
}

void slicer_assume(Slicer *s, const JsNode *condition) {
    const char *name = NULL;
    if (js_is(condition, JS_NODE_BINARY, "&&")) {
        slicer_assume(s, condition->a);
        slicer_assume(s, condition->b);
    } else if (patterns_tested(s, condition, &name)) {
        s->premises = slicer_link(s, (void *)condition, s->premises);
    }
}

Set slicer_patterns_required(Slicer *s, const JsNode *condition, const char *variable) {
    if (!js_is(condition, JS_NODE_BINARY, "&&")) return patterns_tested(s, condition, &variable);
    Set first = slicer_patterns_required(s, condition->a, variable);
    return first ? first : slicer_patterns_required(s, condition->b, variable);
}

static Possible narrowed(Slicer *s, const JsNode *variable, Possible value) {
    if (!s->premises || value.strings != strings_of(s->sets, ANY_TEXT)) return value;
    for (const Link *link = s->premises; link; link = link->next) {
        const char *name = variable->text;
        Set patterns = patterns_tested(s, link->item, &name);
        if (!patterns) continue;
        /* The test speaks of this reading only if the same assignments reach both. */
        const JsNode *test = link->item;
        while (test->kind != JS_NODE_NAME) test = test->a;
        if (g_hash_table_lookup(s->reaching, test) == g_hash_table_lookup(s->reaching, variable))
            value.strings = patterns;
    }
    return value;
}

/* ---- names and members ---- */

static Possible evaluate_name(Slicer *s, const JsNode *node) {
    const char *name = node->text;
    if (g_str_equal(name, "Q")) return (Possible){.objects = s->qualities};
    if (g_str_equal(name, "this")) return (Possible){.flags = MAY_BE_ENGINE};
    switch (js_name_is_local(name) ? GLOBAL_OWN : slicer_global_kind(s, name)) {
    case GLOBAL_OWN: return narrowed(s, node, slicer_read_variable(s, node));
    case GLOBAL_STANDARD: return g_str_equal(name, "undefined") ? NOTHING : A_NUMBER;
    case GLOBAL_FOREIGN: return slicer_foreign(s, node);
    case GLOBAL_UNDECLARED:
        if (node->is_optional) return slicer_foreign(s, node);
        slicer_throws(s, THROWS_SURELY, node);
    }
    return NOTHING;
}

Possible slicer_evaluate_owner(Slicer *s, const JsNode *node) {
    Possible value = slicer_evaluate(s, node);
    if (is_empty(value) && js_member_name(node) && js_is(node->a, JS_NODE_NAME, "Q"))
        slicer_throws(s, THROWS_SURELY, node);
    if (!s->statement) return value;
    if (slicer_may_be_unset(s, node))
        slicer_throws(s, THROWS_IF_UNSET, node);
    else if (slicer_may_be_missing(s, node))
        slicer_throws(s, THROWS_IF_MISSING, node);
    return value;
}

static Possible evaluate_member(Slicer *s, const JsNode *node) {
    Possible owner = slicer_evaluate_owner(s, node->a);
    Possible key = slicer_evaluate(s, node->b);
    Set keys = slicer_as_strings(s, key);
    bool is_listed = key.flags & MAY_BE_LISTED && owner.objects == s->qualities;
    Possible value = is_listed ? slicer_read_listed(s, keys) : slicer_read(s, owner.objects, keys);
    const char *name = js_member_name(node);
    /* A message should quote window.innerWidth, and not just window. */
    if (s->user && s->user->foreign == node->a) s->user->foreign = node;
    value.flags |= owner.flags & MAY_BE_FOREIGN;
    if (owner.flags & OF_THE_ENGINE)
        value = slicer_either(s, value,
                              is_for_display(node) && !owner.objects ? slicer_foreign(s, node)
                                                                     : slicer_engine_part(s));
    if (owner.strings && !name) value = slicer_either(s, value, slicer_string(s, ANY_TEXT, 0));
    if (name && (js_is(node->a, JS_NODE_NAME, "Math") || js_is(node->a, JS_NODE_NAME, "Number") ||
                 (owner.strings && g_str_equal(name, "length"))))
        value.flags |= MAY_BE_NUMBER;
    return value;
}

void slicer_assign(Slicer *s, const JsNode *target, Possible value) {
    if (target->kind == JS_NODE_DECLARE) target = target->a;
    /* A cell that is written is never empty, since that would mean that it is unset. */
    if (is_empty(value) && s->has_settled) value = NOTHING;
    if (target->kind == JS_NODE_NAME) {
        s->is_setting = true;
        slicer_write_variable(s, target, value);
        s->is_setting = false;
        return;
    }
    bool is_root = target->kind != JS_NODE_MEMBER;
    if (is_root) {
        slicer_foreign(s, target);
    } else {
        Possible owner = slicer_evaluate_owner(s, target->a);
        Set keys = slicer_as_strings(s, slicer_evaluate(s, target->b));
        s->is_setting = true;
        slicer_write(s, owner.objects, keys, value);
        s->is_setting = false;
        const char *name = js_member_name(target);
        is_root = owner.flags & OF_THE_ENGINE && !is_for_display(target) &&
                  !(name && g_strv_contains(WORDING, name));
    }
    if (is_root && s->user) {
        s->user->is_root = true;
        slicer_read_deeply(s, value);
    }
}

/* ---- operators ---- */

static Possible add(Slicer *s, Possible left, Possible right) {
    Possible both = slicer_either(s, left, right), sum = {.flags = both.flags & MAY_BE_FOREIGN};
    if (both.objects) slicer_read_deeply(s, both);
    int numeric = MAY_BE_NUMBER | MAY_BE_BOOLEAN | MAY_BE_NOTHING | MAY_BE_FOREIGN;
    bool left_is_text = left.strings || left.objects,
         right_is_text = right.strings || right.objects;
    if ((left.flags & numeric || (s->has_settled && !left_is_text)) &&
        (right.flags & numeric || (s->has_settled && !right_is_text)))
        sum.flags |= MAY_BE_NUMBER;
    if (left_is_text || right_is_text) {
        sum.flags |= MAY_BE_BUILT;
        sum.strings =
            strings_join(s->sets, slicer_as_strings(s, left), slicer_as_strings(s, right));
    }
    return sum;
}

static Possible evaluate_if(Slicer *s, const JsNode *test, char sign, const JsNode *node) {
    Link *premises = s->premises;
    const Gate *outer = s->gate;
    if (sign == '&') slicer_assume(s, test);
    if (s->statement) {
        Gate *gate = ARENA_NEW(s->arena, Gate);
        *gate = (Gate){test, sign, outer, outer ? outer->depth + 1 : 1};
        s->gate = gate;
    }
    s->doubt++;
    Possible value = slicer_evaluate(s, node);
    s->doubt--;
    s->gate = outer;
    s->premises = premises;
    return value;
}

static Possible operate(Slicer *s, const char *sign, Possible left, const JsNode *node) {
    static const char *const COMPARISONS[] = {
        "==", "===", "!=", "!==", "<", "<=", ">", ">=", "in", "instanceof", NULL};
    bool is_and = g_str_equal(sign, "&&");
    if (is_and) left.objects = 0; /* An object is true, so && never gives it. */
    if (is_and || g_str_equal(sign, "||") || g_str_equal(sign, "??"))
        return slicer_either(s, left, evaluate_if(s, node->a, *sign, node->b));
    Possible right = slicer_evaluate(s, node->b);
    if (g_str_equal(sign, "+")) return add(s, left, right);
    if (g_str_equal(sign, "in")) {
        slicer_read(s, right.objects, slicer_as_strings(s, left));
        slicer_read_keys(s, right);
    }
    return g_strv_contains(COMPARISONS, sign) ? A_BOOLEAN : A_NUMBER;
}

static Possible evaluate_assignment(Slicer *s, const JsNode *node) {
    Possible value;
    if (g_str_equal(node->text, "=")) {
        value = slicer_evaluate(s, node->b);
        slicer_note_global(s, node);
    } else {
        char sign[8];
        g_strlcpy(sign, node->text, MIN(sizeof sign, strlen(node->text)));
        Possible old = slicer_evaluate(s, node->a);
        /* A string that is added to can grow without end. */
        if (old.strings) old.strings = strings_of(s->sets, ANY_TEXT);
        if (old.strings && s->user) s->user->marks |= MARK_UNSHOWABLE;
        value = operate(s, sign, old, node);
    }
    slicer_assign(s, node->a, value);
    return value;
}

static Possible evaluate_unary(Slicer *s, const JsNode *node) {
    if (g_str_equal(node->text, "delete")) {
        slicer_assign(s, node->a, NOTHING);
        return A_BOOLEAN;
    }
    slicer_evaluate(s, node->a);
    if (g_str_equal(node->text, "typeof")) return slicer_string(s, ANY_TEXT, 0);
    return g_str_equal(node->text, "!")      ? A_BOOLEAN
           : g_str_equal(node->text, "void") ? NOTHING
                                             : A_NUMBER;
}

/* ---- literals ---- */

static Possible evaluate_array(Slicer *s, const JsNode *node) {
    Possible array = slicer_object(s, node, true);
    for (const JsNode *item = node->list; item; item = item->next)
        slicer_write_elements(s, array, slicer_evaluate(s, item));
    return array;
}

/* Each property's value has a vertex of its own, so that a party's colour need not be kept with
 * its votes. The keys go with the statement. */
static Possible evaluate_object(Slicer *s, const JsNode *node) {
    Possible object = slicer_object(s, node, false);
    Vertex *owner = s->user;
    for (const JsNode *property = node->list; property; property = property->next) {
        if (property->kind != JS_NODE_PROPERTY) return slicer_foreign(s, property);
        Set keys = slicer_as_strings(s, slicer_evaluate(s, property->a));
        if (owner) {
            Statement *part = ARENA_NEW(s->arena, Statement);
            part->vertex = s->user = slicer_vertex(s);
            g_hash_table_insert(s->statements, (gpointer)property, part);
            slicer_need(s, part->vertex, owner);
        }
        Possible value = slicer_evaluate(s, property->b);
        slicer_fill(s, object.objects, keys, is_empty(value) && s->has_settled ? NOTHING : value);
        s->user = owner;
        JsNodeKind kind = property->b->kind;
        if (property->a->kind == JS_NODE_STRING &&
            (kind == JS_NODE_ARRAY || kind == JS_NODE_OBJECT || kind == JS_NODE_STRING ||
             kind == JS_NODE_NUMBER))
            slicer_cell(s, sets_member(s->sets, object.objects, 0), property->a->text)
                ->is_made_set = true;
    }
    return object;
}

Possible slicer_evaluate(Slicer *s, const JsNode *node) {
    if (s->user && (node->kind == JS_NODE_ARRAY || node->kind == JS_NODE_OBJECT))
        s->user->marks |= MARK_COSTLY | MARK_UNSHOWABLE;
    switch (node->kind) {
    case JS_NODE_NUMBER:
    case JS_NODE_VISITS: return A_NUMBER;
    case JS_NODE_BOOLEAN: return A_BOOLEAN;
    case JS_NODE_STRING: return slicer_string(s, node->text, 0);
    case JS_NODE_NULL:
    case JS_NODE_REGEX: return NOTHING;
    case JS_NODE_NAME: return evaluate_name(s, node);
    case JS_NODE_QUALITY:
        return slicer_either(s, A_NUMBER,
                             slicer_read(s, s->qualities, strings_of(s->sets, node->text)));
    case JS_NODE_ARRAY: return evaluate_array(s, node);
    case JS_NODE_OBJECT: return evaluate_object(s, node);
    case JS_NODE_MEMBER: return evaluate_member(s, node);
    case JS_NODE_CALL: return slicer_call(s, node);
    case JS_NODE_UNARY: return evaluate_unary(s, node);
    case JS_NODE_ASSIGN: return evaluate_assignment(s, node);
    case JS_NODE_BINARY: return operate(s, node->text, slicer_evaluate(s, node->a), node);
    case JS_NODE_UPDATE:
        slicer_evaluate(s, node->a);
        slicer_assign(s, node->a, A_NUMBER);
        return A_NUMBER;
    case JS_NODE_CONDITION: {
        slicer_evaluate(s, node->a);
        Possible then = evaluate_if(s, node->a, '&', node->b);
        return slicer_either(s, then, evaluate_if(s, node->a, '|', node->c));
    }
    case JS_NODE_NEW:
        slicer_foreign(s, node);
        for (const JsNode *item = node->list; item; item = item->next) slicer_evaluate(s, item);
        return slicer_foreign(s, node);
    default:
        if (s->is_recording && slicer_is_writer(node))
            s->writers = slicer_link(s, (void *)node, s->writers);
        return slicer_foreign(s, node);
    }
}
