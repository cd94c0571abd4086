/* Translates the sections of a Speechless text into scripts of the AST: speech, conditionals,
 * menus and jumps. */
#include "scenes/languages/speechless/translate.h"

#include "model/limits.h"

#include <string.h>

typedef struct Translation {
    const Section *section;
    const SpessScope *scope;
    Script *script;
    struct Translation *next;
} Translation;

/* What a plain line of text is, which depends on the block that holds it. */
typedef enum { IN_SECTION, IN_SPEECH, IN_BRANCH } Enclosure;

/* Stands for a speaker who depends on the way that play came. */
static const char UNSETTLED[] = "";

typedef struct {
    Spess *s;
    Ast *ast;
    const Translation *translation;
    const char *speaker; /* NULL for nobody */
    /* These are kept only for a text that needs them, as the survey finds. */
    Usage *speaker_usage, *loose_usage;
    Variable *last_speaker;
    Variable *loose; /* paragraphs that wait for the next speech or label, or 0 */
} Walk;

static void add_blocks(Walk *w, const Block *block, Enclosure setting, StmtList *out);

/* For statements that the author did not write, so that no warning points at them. */
static Place unwritten(Place place) { return (Place){place.file, 0, 0}; }

static Expr *loose_text(Walk *w, Place place) {
    return w->loose ? tree_variable(w->ast, w->loose, place) : NULL;
}

static void clear(Walk *w, const Variable *variable, Place place, StmtList *out) {
    if (variable) tree_set(w->ast, out, variable, tree_number(w->ast, 0, place), unwritten(place));
}

static void add_if(Walk *w, Expr *test, StmtList body, Place place, StmtList *out) {
    tree_if(w->ast, out, test, body.first, NULL, place);
}

static Expr *speaker_of(Walk *w, Place place) {
    if (w->speaker != UNSETTLED) return w->speaker ? tree_text(w->ast, w->speaker, place) : NULL;
    w->speaker_usage->read = true;
    if (!w->last_speaker) return NULL;
    Expr *last = tree_variable(w->ast, w->last_speaker, place);
    return tree_call(w->ast, "If", place, last, last, tree_text(w->ast, "", place), NULL);
}

static void add_speaker(Walk *w, const Block *block, StmtList *out) {
    w->speaker = block->name;
    if (w->last_speaker)
        tree_set(w->ast, out, w->last_speaker, tree_text(w->ast, block->name, block->place),
                 unwritten(block->place));
}

/* Where two branches meet. */
static const char *either_speaker(const char *one, const char *other) {
    return g_strcmp0(one, other) == 0 ? one : UNSETTLED;
}

static void add_speech(Walk *w, const Block *line, StmtList *out) {
    if (!line->spans) return;
    Text text = spess_text(w->s, line->spans, loose_text(w, line->place), false, line->place, out);
    StmtList said = {0};
    tree_say(w->ast, text.shown ? &said : out, speaker_of(w, line->place), text.prose);
    if (text.shown) add_if(w, text.shown, said, line->place, out);
    clear(w, w->loose, line->place, out);
}

static bool ends_section(const Walk *w, const Block *line) {
    const Block *block = line->next;
    while (block && block->kind == BLOCK_NOTHING) block = block->next;
    if (block) return false;
    for (block = w->translation->section->blocks; block && block != line;) block = block->next;
    return block != NULL;
}

static void add_paragraph(Walk *w, const Block *line, StmtList *out) {
    bool is_lost = ends_section(w, line);
    diagnose_warning(w->ast->diagnostics, line->place, "this text is not speech, so it is %s",
                     is_lost ? "never shown" : "joined to the front of the next speech or option");
    diagnose_hint(w->ast->diagnostics, *line->name == ';' ? "a comment cannot be indented here"
                                                          : "speech starts with a | and a space");
    if (is_lost && !spans_have_effects(line->spans)) return;
    w->loose_usage->written = true;
    Text text = spess_text(w->s, line->spans, loose_text(w, line->place), true, line->place, out);
    if (!w->loose) return;
    StmtList kept = {0};
    tree_set(w->ast, text.shown ? &kept : out, w->loose, tree_string(w->ast, text.prose),
             line->place);
    if (text.shown) add_if(w, text.shown, kept, line->place, out);
}

static void add_line(Walk *w, const Block *line, Enclosure setting, StmtList *out) {
    if (setting == IN_SECTION || (setting == IN_BRANCH && w->s->strict)) {
        add_paragraph(w, line, out);
        return;
    }
    if (setting == IN_BRANCH) {
        diagnose_warning(w->ast->diagnostics, line->place,
                         "this line has one bar, so it is part of the branch above");
        diagnose_hint(w->ast->diagnostics,
                      "speech in a branch needs two bars, and a blank line ends the conditional");
    }
    add_speech(w, line, out);
}

static bool is_else(const Block *branch) {
    return !branch->forms || form_is_symbol(branch->forms, "t");
}

/* Each branch but the last jumps to the end, so that a long chain does not nest. */
static void add_conditional(Walk *w, const Block *first, StmtList *out) {
    Ast *ast = w->ast;
    const char *end = arena_printf(ast->arena, "\n%d", ++w->s->temporaries);
    const char *before = w->speaker, *after = before;
    bool has_else = false;
    for (const Block *branch = first; branch; branch = branch->otherwise) {
        Expr *test = is_else(branch) ? tree_number(ast, 1, branch->place)
                                     : spess_test(w->s, branch->forms, out);
        has_else |= is_else(branch);
        StmtList body = {0};
        w->speaker = before;
        add_blocks(w, branch->body, IN_BRANCH, &body);
        after = branch == first ? w->speaker : either_speaker(after, w->speaker);
        if (branch->otherwise) tree_jump(ast, &body, NULL, end, unwritten(branch->place));
        add_if(w, test, body, branch->place, out);
    }
    if (first->otherwise) tree_label(ast, out, end, unwritten(first->place));
    w->speaker = has_else ? after : either_speaker(after, before);
}

static Span **add_span(Walk *w, Span **tail, Span span) {
    *tail = ARENA_NEW(w->ast->arena, Span);
    **tail = span;
    (*tail)->next = NULL;
    return &(*tail)->next;
}

static Span *label_spans(Walk *w, const Block *block, const Block *end);

/* `- ? FORM` with `| text` below it is `- [FORM text|]`. */
static Span *branch_spans(Walk *w, const Block *branch) {
    Span *first = NULL, **link = &first;
    for (int count = 0; branch && !is_else(branch); branch = branch->otherwise) {
        if (++count > LIMIT_NESTING) {
            diagnose_error(w->ast->diagnostics, branch->place,
                           "an option's label can have at most %d tests", LIMIT_NESTING);
            return first;
        }
        Arm *arms = arena_alloc(w->ast->arena, 2 * sizeof(Arm));
        arms[0] = (Arm){label_spans(w, branch->body, NULL), &arms[1]};
        arms[1] = (Arm){0};
        add_span(w, link, (Span){SPAN_CONDITION, NULL, branch->forms, arms, 2, NULL});
        link = &arms[1].spans;
    }
    if (branch) *link = label_spans(w, branch->body, NULL);
    return first;
}

static Span *label_spans(Walk *w, const Block *block, const Block *end) {
    Span *first = NULL, **tail = &first;
    for (; block != end; block = block->next) {
        const Span *spans = block->spans;
        if (block->kind == BLOCK_SPEECH)
            spans = label_spans(w, block->body, NULL);
        else if (block->kind == BLOCK_CONDITION)
            spans = branch_spans(w, block);
        else if (block->kind != BLOCK_LINE && block->kind != BLOCK_NOTHING)
            diagnose_error(w->ast->diagnostics, block->place,
                           "an option starts with its label, which can hold only text and tests");
        if (spans && first) tail = add_span(w, tail, (Span){.kind = SPAN_WORDS, .words = " "});
        for (; spans; spans = spans->next) tail = add_span(w, tail, *spans);
    }
    return first;
}

/* What follows the first block, which may be a paragraph of several lines. */
static const Block *option_body(const Block *option) {
    const Block *label = option->body, *body = label ? label->next : NULL;
    while (body && label->kind == BLOCK_LINE && body->kind == BLOCK_LINE &&
           body->indent == label->indent)
        body = body->next;
    return body;
}

static const Block *menu_end(const Block *option) {
    while (option && option->kind == BLOCK_OPTION) option = option->next;
    return option;
}

/* Labels are worked out in order, so if any has effects each guard is settled in its turn. */
static GArray *menu_labels(Walk *w, const Block *first, StmtList *out) {
    g_autoptr(GPtrArray) spans = g_ptr_array_new();
    bool has_effects = false;
    const Block *end = menu_end(first);
    for (const Block *option = first; option != end; option = option->next) {
        Span *label = label_spans(w, option->body, option_body(option));
        g_ptr_array_add(spans, label);
        has_effects |= spans_have_effects(label);
        if (!label)
            diagnose_warning(w->ast->diagnostics, option->place,
                             "this option has no text, so it is always hidden");
    }
    GArray *labels = g_array_new(false, false, sizeof(Text));
    for (const Block *option = first; option != end; option = option->next) {
        Expr *front = option == first ? loose_text(w, option->place) : NULL;
        Text label = spess_text(w->s, spans->pdata[labels->len], front, true, option->place, out);
        if (label.shown && has_effects)
            label.shown = term_kept(w->s, term_test(label.shown), out).truth;
        g_array_append_val(labels, label);
    }
    return labels;
}

static void add_menu(Walk *w, const Block *option, StmtList *out) {
    g_autoptr(GArray) labels = menu_labels(w, option, out);
    Stmt *choice = tree_choice(w->ast, out, option->place);
    const char *before = w->speaker, *after = before;
    /* The compiler refuses a menu that passes the limit. */
    for (guint i = 0; i < labels->len && i <= LIMIT_OFFERS; i++, option = option->next) {
        const Text *label = &g_array_index(labels, Text, i);
        StmtList body = {0};
        w->speaker = before;
        clear(w, w->loose, option->place, &body);
        add_blocks(w, option_body(option), IN_SECTION, &body);
        tree_option(w->ast, choice, label->prose, label->shown)->body = body.first;
        after = i ? either_speaker(after, w->speaker) : w->speaker;
    }
    w->speaker = after;
}

static void add_label(Walk *w, const Block *block, StmtList *out) {
    const Block *label = NULL;
    document_target(w->s->document, block->name, &label);
    if (label == block) tree_label(w->ast, out, block->name, block->place);
    w->speaker = UNSETTLED;
}

static void add_jump(Walk *w, const Block *jump, StmtList *out) {
    const Block *label = NULL;
    const Section *section = document_target(w->s->document, jump->name, &label);
    if (!section) return;
    const Script *script = spess_script(w->s, section, w->translation->scope);
    tree_jump(w->ast, out, script == w->translation->script ? NULL : script->name.text,
              label ? label->name : NULL, jump->place);
    if (!label) spess_usage(w->s, "jumped to", script->name.key)->read = true;
}

static void end_dialogue(Walk *w, Place place, StmtList *out) {
    clear(w, w->last_speaker, place, out);
    clear(w, w->loose, place, out);
}

static void add_block(Walk *w, const Block *block, Enclosure setting, StmtList *out) {
    switch (block->kind) {
    case BLOCK_LINE: add_line(w, block, setting, out); break;
    case BLOCK_SPEECH: add_blocks(w, block->body, IN_SPEECH, out); break;
    case BLOCK_OPTION: add_menu(w, block, out); break;
    case BLOCK_CONDITION: add_conditional(w, block, out); break;
    case BLOCK_SPEAKER: add_speaker(w, block, out); break;
    case BLOCK_SECTION:
        end_dialogue(w, block->place, out);
        tree_stop(w->ast, out, block->place);
        add_label(w, block, out);
        break;
    case BLOCK_LABEL: add_label(w, block, out); break;
    case BLOCK_JUMP: add_jump(w, block, out); break;
    case BLOCK_EVAL: spess_do(w->s, block->forms, out); break;
    case BLOCK_NOTHING: break;
    }
}

static void add_blocks(Walk *w, const Block *block, Enclosure setting, StmtList *out) {
    for (; block; block = block->kind == BLOCK_OPTION ? menu_end(block) : block->next)
        add_block(w, block, setting, out);
}

static void fill_script(Spess *s, const Translation *translation) {
    const Section *section = translation->section;
    const char *file = section->document->key, *slash = strchr(section->key, '/');
    SpessScope own = {file, section->task, slash ? slash + 1 : NULL, NULL};
    const SpessScope *scope = s->scope;
    s->scope = translation->scope ? translation->scope : &own;
    s->document = section->document;

    Walk w = {.s = s,
              .ast = s->ast,
              .translation = translation,
              .speaker_usage = spess_usage(s, "speaker", file),
              .loose_usage = spess_usage(s, "paragraph", file)};
    if (spess_usage(s, "jumped to", translation->script->name.key)->read) w.speaker = UNSETTLED;
    if (w.speaker_usage->read) w.last_speaker = ast_variable(s->ast, "(speaker)", section->place);
    if (w.loose_usage->written) w.loose = ast_variable(s->ast, "(paragraph)", section->place);
    StmtList body = {0};
    add_blocks(&w, section->blocks, IN_SECTION, &body);
    end_dialogue(&w, section->place, &body);
    translation->script->setup = body.first;

    s->document = NULL;
    s->scope = scope;
}

static const char *script_name(Arena *arena, const Section *section, int earlier) {
    const char *name = section->document->stem;
    if (section->name) name = arena_printf(arena, "%s.%s", name, section->name);
    if (section->shadowed) name = arena_printf(arena, "%s (line %d)", name, section->place.line);
    return earlier ? arena_printf(arena, "%s (%d)", name, earlier + 1) : name;
}

Script *spess_script(Spess *s, const Section *section, const SpessScope *scope) {
    Translation *others = g_hash_table_lookup(s->scripts, section);
    int earlier = 0;
    for (const Translation *other = others; other; other = other->next, earlier++)
        if (other->scope == scope) return other->script;
    Script *script =
        ast_script(s->ast, script_name(s->ast->arena, section, earlier), ROLE_PART, section->place);
    Translation *translation = ARENA_NEW(s->ast->arena, Translation);
    *translation = (Translation){section, scope, script, others};
    g_hash_table_insert(s->scripts, (gpointer)section, translation);
    g_queue_push_tail(&s->waiting, translation);
    return script;
}

bool spess_is_used(const Spess *s, const Section *section) {
    return g_hash_table_contains(s->scripts, section);
}

void spess_build(Spess *s) {
    while (!g_queue_is_empty(&s->waiting)) fill_script(s, g_queue_pop_head(&s->waiting));
}
