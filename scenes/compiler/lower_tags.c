/* Lowers the functions that test and change a script's tags in play. The source always names the
 * script and the tag, so each pair that play can touch gets a slot. */
#include "scenes/compiler/builtins.h"
#include "scenes/compiler/lower_expression.h"
#include "scenes/compiler/lower_statement.h"
#include "scenes/compiler/names.h"

typedef enum { TAG_HAS, TAG_ADD, TAG_REMOVE } TagAction;

/* A RemoveSceneTag of "@*", whose code has to wait. */
typedef struct {
    const ScriptInfo *script;
    Label there;
    int32_t back;
} Clearing;

TagState *tag_state(Compiler *c, ScriptInfo *script, const char *key) {
    for (guint i = 0; i < script->tags->len; i++) {
        TagState *tag = script->tags->pdata[i];
        if (g_str_equal(tag->key, key)) return tag;
    }
    TagState *tag = ARENA_NEW(c->arena, TagState);
    tag->key = key;
    g_ptr_array_add(script->tags, tag);
    return tag;
}

Slot lower_has_tag(Compiler *c, const TagState *tag) {
    Builder *builder = c->builder;
    if (!tag->flipped) return builder_number(builder, tag->written);
    if (!tag->written) return tag->flipped;
    return builder_operate(builder, OP_EQUAL, tag->flipped, compiler_zero(c),
                           builder_mark(builder));
}

static void clear_later(Compiler *c, const ScriptInfo *script) {
    Clearing clearing = {.script = script};
    builder_jump(c->builder, OP_JUMP, 0, 0, &clearing.there);
    clearing.back = builder_landing(c->builder);
    if (!c->tag_clearings) c->tag_clearings = g_array_new(FALSE, FALSE, sizeof(Clearing));
    g_array_append_val(c->tag_clearings, clearing);
}

void lower_tag_clearings(Compiler *c) {
    for (guint i = 0; c->tag_clearings && i < c->tag_clearings->len; i++) {
        Clearing *clearing = &g_array_index(c->tag_clearings, Clearing, i);
        builder_bind(c->builder, &clearing->there);
        for (guint j = 0; j < clearing->script->tags->len; j++) {
            const TagState *tag = clearing->script->tags->pdata[j];
            if (tag->flipped && !tag->written)
                builder_emit(c->builder, OP_MOVE, tag->flipped, compiler_zero(c), 0);
        }
        builder_emit(c->builder, OP_JUMP, 0, 0, clearing->back);
    }
}

static ScriptInfo *tagged_script(Compiler *c, const Expr *expr) {
    if (expr->kind == EXPR_NAME && !names_find_binding(c, expr->name.key) &&
        !g_str_equal(expr->name.key, "thisscene")) {
        const char *meant = NULL;
        ScriptInfo *named = names_find_script(c, expr->name, &meant);
        if (named) return named;
        if (!symbols_find(&c->symbols, expr->name)) {
            diagnose_warning(c->diagnostics, expr->place,
                             "no script named \"%s\", so this does nothing", expr->name.text);
            diagnose_suggest(c->diagnostics, meant);
            return NULL;
        }
    }
    Value script;
    bool known = builder_known(c->builder, lower_value(c, expr), &script);
    if (known && value_is(script, TAG_SCRIPT))
        return c->symbols.scripts->pdata[value_index(script)];
    if (!known || c->at.script)
        diagnose_error(c->diagnostics, expr->place, "a script's name or ThisScene is needed here");
    return NULL;
}

static Slot lower_tag_call(Compiler *c, const Expr *call, const Builtin *builtin) {
    ScriptInfo *script = tagged_script(c, call->arguments);
    const Expr *argument = call->arguments->next;
    const char *written = expr_literal_string(c, argument);
    if (!written)
        diagnose_error(c->diagnostics, argument->place,
                       "a tag is a plain string, such as \"@help\"");
    if (!written || !script) return compiler_zero(c);
    /* The deck is laid out once the scripts have shown which tags can change. */
    if (builtin->variety != TAG_HAS && !compiler_may_perform(c, call->place, "changes a tag"))
        return compiler_zero(c);
    Name name = compiler_name(c, (Snippet){written + (*written == '@'), argument->place});
    if (builtin->variety == TAG_REMOVE && g_str_equal(name.key, "*")) {
        clear_later(c, script);
        return compiler_zero(c);
    }
    TagState *tag = tag_state(c, script, name.key);
    if (!tag->flipped) tag->flipped = builder_slots(c->builder, 1);
    if (builtin->variety == TAG_HAS) return lower_has_tag(c, tag);
    tag->changes = true;
    bool flips = (builtin->variety == TAG_ADD) != tag->written;
    builder_emit(c->builder, OP_MOVE, tag->flipped, builder_number(c->builder, flips), 0);
    return compiler_zero(c);
}

const Builtin TAG_BUILTINS[] = {
    {"HasTag", "script, \"@tag\"", 2, 2, lower_tag_call, TAG_HAS, BUILTIN_YES_OR_NO},
    {"AddSceneTag", "script, \"@tag\"", 2, 2, lower_tag_call, TAG_ADD, BUILTIN_CHANGES},
    {"RemoveSceneTag", "script, \"@tag\"", 2, 2, lower_tag_call, TAG_REMOVE, BUILTIN_CHANGES},
    {0},
};
