/* What each function and method reads, changes and gives, on abstract values. */
#include "scenes/languages/dendry/js/page.h"
#include "scenes/languages/dendry/js/slice/slicer.h"

#define IS_AMONG(name, ...) g_strv_contains((const char *const[]){__VA_ARGS__, NULL}, name)

static const Possible A_NUMBER = {.flags = MAY_BE_NUMBER}, A_BOOLEAN = {.flags = MAY_BE_BOOLEAN};

typedef struct {
    const JsNode *node;
    const char *method;
    Possible owner;
    Possible first, arguments; /* the first argument, and any of them */
} Call;

static void mark_user(Slicer *s, int marks) {
    if (s->user) s->user->marks |= marks;
}

static void make_root(Slicer *s, const Call *call) {
    if (!s->user) return;
    s->user->is_root = true;
    slicer_read_deeply(s, call->arguments);
}

static Possible new_array(Slicer *s, const Call *call, Possible elements) {
    Possible array = slicer_object(s, call->node, true);
    slicer_write_elements(s, array, elements);
    mark_user(s, MARK_COSTLY | MARK_UNSHOWABLE);
    return array;
}

/* The functions of the language itself. `owner` is empty for a bare one, such as parseFloat. */
static Possible call_standard(Slicer *s, const Call *call, const char *owner) {
    const char *name = call->method;
    if (g_str_equal(owner, "Object") && g_str_equal(name, "keys"))
        return new_array(s, call, slicer_read_keys(s, call->first));
    if (g_str_equal(owner, "Object") && IS_AMONG(name, "assign", "defineProperty"))
        slicer_write_elements(s, call->first, slicer_foreign(s, call->node));
    if (g_str_has_prefix(name, "is") || g_str_equal(name, "Boolean")) return A_BOOLEAN;
    slicer_read_deeply(s, call->arguments);
    /* A transcript must draw the same random numbers as the batch. */
    if (g_str_equal(name, "random")) mark_user(s, MARK_UNSHOWABLE);
    if (g_str_equal(owner, "Math") || IS_AMONG(name, "Number", "parseFloat", "parseInt"))
        return A_NUMBER;
    if (g_str_equal(name, "String"))
        return (Possible){MAY_BE_BUILT, slicer_as_strings(s, call->first), 0};
    return slicer_foreign(s, call->node);
}

static Possible call_engine(Slicer *s, const Call *call) {
    const char *name = call->method;
    if (g_str_equal(name, "achieve")) {
        Set names = slicer_as_strings(s, call->first);
        slicer_write(s, s->qualities,
                     strings_join(s->sets,
                                  strings_union(s->sets, strings_of(s->sets, "achievement_"),
                                                strings_of(s->sets, "game_achievement_")),
                                  names),
                     A_NUMBER);
        return A_NUMBER;
    }
    if (IS_AMONG(name, "_makeDisplayContent", "displaySceneContent", "displayChoices",
                 "getExportableState"))
        return slicer_foreign(s, call->node);
    mark_user(s, MARK_UNSHOWABLE);
    if (!IS_AMONG(name, "_compileChoices", "_runPredicate", "_runExpression", "getCurrentScene",
                  "getCurrentChoices", "getRootSceneId", "isGameOver"))
        make_root(s, call);
    return slicer_engine_part(s);
}

static bool changes_array(const char *method) {
    return IS_AMONG(method, "push", "pop", "shift", "unshift", "splice", "sort", "reverse", "fill",
                    "copyWithin");
}

static Possible call_on_object(Slicer *s, const Call *call) {
    const char *name = call->method;
    Possible owner = {.objects = call->owner.objects};
    if (changes_array(name)) slicer_write_elements(s, owner, call->arguments);
    if (g_str_equal(name, "hasOwnProperty")) {
        slicer_read(s, owner.objects, slicer_as_strings(s, call->first));
        slicer_read_keys(s, owner);
        return A_BOOLEAN;
    }
    Possible elements = slicer_read_elements(s, owner);
    if (IS_AMONG(name, "push", "unshift", "indexOf", "lastIndexOf")) return A_NUMBER;
    if (IS_AMONG(name, "pop", "shift", "at")) return elements;
    if (IS_AMONG(name, "sort", "reverse", "fill")) return owner;
    if (IS_AMONG(name, "slice", "splice")) return new_array(s, call, elements);
    if (g_str_equal(name, "includes")) return A_BOOLEAN;
    if (g_str_equal(name, "concat")) {
        Possible added = slicer_read_elements(s, (Possible){.objects = call->arguments.objects});
        added = slicer_either(s, added, call->arguments);
        return new_array(s, call, slicer_either(s, elements, added));
    }
    if (IS_AMONG(name, "join", "toString")) {
        slicer_read_deeply(s, owner);
        mark_user(s, MARK_UNSHOWABLE);
        return slicer_string(s, ANY_TEXT, MAY_BE_BUILT);
    }
    /* The method is a string's or a number's, if the owner can be one. */
    if (call->owner.strings || g_str_equal(name, "toFixed")) return (Possible){0};
    return slicer_foreign(s, call->node);
}

static Possible call_on_scalar(Slicer *s, const Call *call) {
    const char *name = call->method;
    if (g_str_equal(name, "toFixed")) return slicer_string(s, ANY_NUMBER, MAY_BE_BUILT);
    if (IS_AMONG(name, "toUpperCase", "toLowerCase"))
        return (Possible){MAY_BE_BUILT,
                          strings_in_case(s->sets, call->owner.strings, name[2] == 'U'), 0};
    if (IS_AMONG(name, "startsWith", "endsWith", "includes")) return A_BOOLEAN;
    mark_user(s, MARK_UNSHOWABLE);
    if (IS_AMONG(name, "indexOf", "lastIndexOf", "charCodeAt", "localeCompare")) return A_NUMBER;
    Possible text = slicer_string(s, ANY_TEXT, MAY_BE_BUILT);
    if (g_str_equal(name, "split")) return new_array(s, call, text);
    if (IS_AMONG(name, "normalize", "replace", "replaceAll", "trim", "trimStart", "trimEnd",
                 "slice", "substring", "substr", "charAt", "at", "concat", "padStart", "padEnd",
                 "repeat", "toString"))
        return text;
    /* A quality that is 0 until it is given an array is no reason to doubt the array's methods. */
    bool is_only_scalar = !call->owner.objects && !(call->owner.flags & MAY_BE_ENGINE_PART);
    return is_only_scalar && s->has_settled ? slicer_foreign(s, call->node) : (Possible){0};
}

static Possible call_method(Slicer *s, const Call *call) {
    Possible owner = call->owner, value = {.flags = owner.flags & MAY_BE_FOREIGN};
    if (owner.flags & MAY_BE_ENGINE) return call_engine(s, call);
    if (owner.flags & MAY_BE_ENGINE_PART) {
        bool is_random = !g_strcmp0(js_member_name(call->node->a->a), "random");
        if (changes_array(call->method) || is_random) make_root(s, call);
        value = slicer_either(s, value, slicer_engine_part(s));
    }
    if (owner.objects) value = slicer_either(s, value, call_on_object(s, call));
    if (owner.strings || owner.flags & (MAY_BE_NUMBER | MAY_BE_BOOLEAN))
        value = slicer_either(s, value, call_on_scalar(s, call));
    return value;
}

bool slicer_is_writer(const JsNode *node) {
    return js_is(node, JS_NODE_UNSUPPORTED, JS_FUNCTION_AS_VALUE) && node->number != 0;
}

/* Whether the browser runs the call's functions with no move of the player's. */
static bool runs_unprompted(const JsNode *call) {
    const char *name = js_global_named(call->a), *method = js_member_name(call->a);
    if (name && IS_AMONG(name, "setTimeout", "setInterval", "requestAnimationFrame",
                         "requestIdleCallback", "queueMicrotask", "$", "jQuery"))
        return true;
    if (method && IS_AMONG(method, "then", "finally", "ready")) return true;
    return call->list->kind == JS_NODE_STRING &&
           IS_AMONG(call->list->text, "load", "DOMContentLoaded", "animationend", "transitionend");
}

/* Notes what the call has the page or the browser change, now or later. A quality that it writes is
 * the browser's, and any other change is refused. */
static void note_unseen_changes(Slicer *s, const JsNode *call) {
    const char *name = js_global_named(call->a);
    bool is_root = name && s->game->page_writers && g_strv_contains(s->game->page_writers, name) &&
                   slicer_global_kind(s, name) == GLOBAL_FOREIGN;
    for (const JsNode *item = call->list; item; item = item->next) {
        if (!slicer_is_writer(item) || !runs_unprompted(call)) continue;
        is_root |= !item->flags;
        g_auto(GStrv) qualities = g_strsplit(item->flags ? item->flags : "", "\n", -1);
        for (char **quality = qualities; *quality; quality++)
            slicer_write(s, s->qualities, strings_of(s->sets, *quality),
                         slicer_foreign(s, call->a));
    }
    if (!is_root || !s->user) return;
    s->user->is_root = true;
    s->user->foreign = call->a;
}

Possible slicer_call(Slicer *s, const JsNode *node) {
    const JsNode *callee = node->a;
    Call call = {node, js_member_name(callee), {0}, {0}, {0}};
    const JsNode *subject = call.method ? callee->a : callee;
    call.owner = call.method ? slicer_evaluate_owner(s, subject) : slicer_evaluate(s, subject);
    if (s->user && s->user->foreign == subject) s->user->foreign = callee;
    bool lists_keys = js_is(subject, JS_NODE_NAME, "Object") && !g_strcmp0(call.method, "keys");
    for (const JsNode *item = node->list; item; item = item->next) {
        Possible value = lists_keys ? slicer_evaluate_owner(s, item) : slicer_evaluate(s, item);
        if (item == node->list) call.first = value;
        call.arguments = slicer_either(s, call.arguments, value);
    }

    GlobalKind kind = subject->kind == JS_NODE_NAME && !js_name_is_local(subject->text)
                          ? slicer_global_kind(s, subject->text)
                          : GLOBAL_OWN;
    if (kind == GLOBAL_STANDARD && !call.owner.objects && !(call.owner.flags & MAY_BE_ENGINE)) {
        const char *owner = call.method ? subject->text : "";
        if (!call.method) call.method = subject->text;
        return call_standard(s, &call, owner);
    }
    if (!g_strcmp0(call.method, "toFixed") &&
        (subject->kind == JS_NODE_NAME || subject->kind == JS_NODE_MEMBER))
        slicer_throws(s, THROWS_UNLESS_NUMBER, subject);
    note_unseen_changes(s, node);
    if (call.method) return call_method(s, &call);
    /* A function of the game's own that is still here could not be inlined. */
    if (kind != GLOBAL_FOREIGN && !(call.owner.flags & MAY_BE_FOREIGN)) make_root(s, &call);
    return slicer_foreign(s, callee);
}
