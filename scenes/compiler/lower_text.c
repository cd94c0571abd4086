/* Lowers text with placeholders. A batch of games only counts which passages players read. The
 * words are put together only in a narrating program, or where a script keeps them as a string. */
#include "model/util/words.h"
#include "scenes/ast/prose_markup.h"
#include "scenes/check/story_graph/notes.h"
#include "scenes/compiler/lower_expression.h"
#include "scenes/compiler/lower_statement.h"
#include "scenes/compiler/variants.h"

static bool has_gender(const Entry *field) {
    while (field && g_ascii_strcasecmp(field->name.text, OSL_NAMES.gender_field) != 0)
        field = field->next;
    return field != NULL;
}

/* Jumps unless the value is an entity. One that was removed still has its kind. */
static void unless_entity(Compiler *c, Slot value, Label *label) {
    Builder *builder = c->builder;
    guint mark = builder_mark(builder);
    Label entity = {0};
    for (guint i = 0; i < c->symbols.kinds->len; i++) {
        Label other = {0};
        builder_jump(builder, OP_UNLESS_KIND, value, (int32_t)i, &other);
        builder_jump(builder, OP_JUMP, 0, 0, &entity);
        builder_bind(builder, &other);
    }
    builder_branch(builder, builder_operate(builder, OP_EXISTS, value, 0, mark), false, label,
                   mark);
    builder_release(builder, mark);
    builder_bind(builder, &entity);
}

/* A person is an entity whose kind has a gender, or one that the game has given a gender. */
static void note_person(Compiler *c, Slot value) {
    Builder *builder = c->builder;
    const Field *gender = symbols_find_field(&c->symbols, OSL_NAMES.gender_field);
    Value known;
    if (!gender || (builder_known(builder, value, &known) && !value_is(known, TAG_ENTITY))) return;
    guint mark = builder_mark(builder);
    for (guint i = 0; i < c->symbols.kinds->len; i++) {
        const KindEntry *kind = ((KindInfo *)c->symbols.kinds->pdata[i])->entry;
        if (!has_gender(kind->traits) && !has_gender(kind->fields) && !has_gender(kind->derived))
            continue;
        Label other = {0};
        builder_jump(builder, OP_UNLESS_KIND, value, (int32_t)i, &other);
        builder_move(builder, c->at.last_gender, lower_field(c, value, (int32_t)i, gender->name),
                     mark);
        builder_release(builder, mark);
        builder_bind(builder, &other);
    }
    if (!gender->assigned) return;
    Label nobody = {0};
    unless_entity(c, value, &nobody);
    Slot given = lower_field(c, value, ANY_KIND, gender->name);
    builder_jump(builder, OP_UNLESS, given, 0, &nobody);
    builder_move(builder, c->at.last_gender, given, mark);
    builder_release(builder, mark);
    builder_bind(builder, &nobody);
}

static void join(Compiler *c, Slot text, Slot more) {
    builder_emit(c->builder, OP_JOIN, text, text, more);
}

static void join_value(Compiler *c, Slot text, const Expr *expr) {
    guint mark = builder_mark(c->builder);
    const char *pure_in = c->at.pure_in;
    if (!pure_in) c->at.pure_in = "a placeholder";
    bool by_name = expr->kind == EXPR_PROPERTY && g_str_equal(expr->name.key, "name");
    Slot someone = by_name ? lower_owner(c, expr) : lower_value(c, expr);
    join(c, text, by_name ? lower_property_of(c, expr, someone) : someone);
    note_person(c, someone);
    c->at.pure_in = pure_in;
    builder_release(c->builder, mark);
}

static void join_pieces(Compiler *c, Slot text, const Prose *prose);

Slot lower_arm_number(Compiler *c, const Piece *piece) {
    Builder *builder = c->builder;
    guint mark = builder_mark(builder);
    const char *word = OSL_NAMES.second_gender;
    Slot second = builder_constant(builder, builder_symbol(builder, word, word));
    if (piece->kind == PIECE_GENDER)
        return builder_operate(builder, OP_EQUAL, c->at.last_gender, second, mark);
    if (piece->kind == PIECE_EITHER)
        return builder_operate(builder, OP_EQUAL, lower_value(c, piece->value), compiler_zero(c),
                               mark);
    return builder_operate(builder, OP_VARIANT, builder_number(builder, piece->arm_count), 0, mark);
}

static void join_one_arm(Compiler *c, Slot text, const Piece *piece) {
    Builder *builder = c->builder;
    guint mark = builder_mark(builder);
    Slot picked = lower_arm_number(c, piece);
    Label done = {0};
    int number = piece->kind == PIECE_VARIANT;
    for (const Prose *arm = piece->arms; arm; arm = arm->next) {
        Label other = {0};
        builder_jump(builder, OP_UNLESS_EQUAL, picked, builder_number(builder, number++), &other);
        join_pieces(c, text, arm);
        builder_jump(builder, OP_JUMP, 0, 0, &done);
        builder_bind(builder, &other);
    }
    builder_bind(builder, &done);
    builder_release(builder, mark);
}

static Slot words_constant(Compiler *c, const char *words) {
    return builder_constant(c->builder, builder_text(c->builder, words));
}

static void join_pieces(Compiler *c, Slot text, const Prose *prose) {
    for (const Piece *piece = prose->pieces; piece; piece = piece->next) {
        if (piece->kind == PIECE_VALUE)
            join_value(c, text, piece->value);
        else if (piece->kind != PIECE_WORDS)
            join_one_arm(c, text, piece);
        else if (!c->at.unspoken)
            join(c, text, words_constant(c, piece->words));
    }
}

Slot lower_prose(Compiler *c, const Prose *prose) {
    const Piece *first = prose->pieces;
    if (!first) return words_constant(c, "");
    if (first->kind == PIECE_WORDS && !first->next) return words_constant(c, first->words);
    Builder *builder = c->builder;
    Slot text = compiler_copy(c, words_constant(c, "")), last_gender = c->at.last_gender;
    guint mark = builder_mark(builder);
    /* A condition, weight or tracked value must leave no trace, however often it is worked out. */
    if (builder->scratch == &builder->routine_scratch && last_gender == c->joined_gender)
        c->at.last_gender = compiler_copy(c, last_gender);
    join_pieces(c, text, prose);
    c->at.last_gender = last_gender;
    builder_release(builder, mark);
    return text;
}

int32_t lower_narrated_prose(Compiler *c, const Prose *prose) {
    const Piece *first = prose->pieces;
    bool narrating = c->builder->narrating;
    if (!narrating && (!first || (first->kind == PIECE_WORDS && !first->next))) return NO_ROUTINE;
    PureRoutine pure = pure_routine_begin(c, "a placeholder", false);
    bool unspoken = c->at.unspoken;
    c->at.unspoken = !narrating;
    c->at.last_gender = c->narrated_gender;
    Slot text = lower_prose(c, prose);
    c->at.last_gender = c->joined_gender;
    c->at.unspoken = unspoken;
    return pure_routine_end_narrated(c, &pure, text);
}

/* A placeholder is a word, or part of the one that it touches. */
static double count_words(const Prose *prose, bool *in_word) {
    double words = 0;
    for (const Piece *piece = prose->pieces; piece; piece = piece->next) {
        const char *letters = piece->kind == PIECE_VALUE ? "x" : piece->words;
        for (; letters && *letters; letters = g_utf8_next_char(letters))
            words += words_added_by(g_utf8_get_char(letters), in_word);
        bool before = *in_word;
        for (const Prose *arm = piece->arms; arm; arm = arm->next) {
            *in_word = before;
            words += count_words(arm, in_word) / piece->arm_count;
        }
    }
    return words;
}

double prose_words(const Prose *prose) { return count_words(prose, &(bool){false}); }

void prose_describe(const Compiler *c, const Prose *prose, Item *item) {
    item->text = prose->source;
    item->line_id = prose->line_id;
    if (!prose->has_markup) {
        item->words = prose_words(prose);
        return;
    }
    PlainLine plain = prose_resolved(c->ast, prose);
    Piece speech = {.kind = PIECE_WORDS, .words = plain_line_speech(&plain)};
    item->words = prose_words(&(Prose){.pieces = &speech});
    item->flags |= ITEM_HAS_MARKUP;
    plain_line_clear(&plain);
}

void lower_event(Compiler *c, EventKind kind, int32_t item, int32_t routine, Slot slot) {
    if (c->builder->narrating)
        set_d(builder_emit(c->builder, OP_TELL, (int32_t)kind, item, routine), slot);
}

void lower_passage(Compiler *c, const Stmt *stmt) {
    if (!compiler_may_perform(c, stmt->place, "has text")) return;
    bool is_saga = stmt->kind == STMT_SAGA, is_command = stmt->kind == STMT_COMMAND;
    Item item = compiler_item(c, stmt->place);
    prose_describe(c, stmt->prose, &item);
    g_autofree char *id = item.line_id ? g_strdup_printf("%s#%s", c->at.path, item.line_id)
                                       : g_strdup_printf("%s#%06x", c->at.path,
                                                         (unsigned)(mix_name(item.text) >> 40));
    item.id = id;
    item.kind = is_saga ? "saga" : is_command ? "command" : "text";
    if (is_command) item.words = 0;
    int32_t passage = builder_item(c->builder, ITEM_PASSAGE, item);
    builder_count(c->builder, builder_counter(c->builder, ITEM_PASSAGE, passage));
    note_link(c, LINK_PASSAGE, passage);
    if (!is_command) variants_lower(c, stmt->prose, passage);
    if (stmt->value) lower_narrated_value(c, EVENT_VOICE, stmt->value);
    const Piece *first = stmt->prose->pieces;
    bool is_plain = !first || (first->kind == PIECE_WORDS && !first->next);
    if (is_command)
        lower_event(c, EVENT_COMMAND, passage,
                    is_plain ? NO_ROUTINE : lower_narrated_prose(c, stmt->prose), 0);
    else
        lower_event(c, is_saga ? EVENT_SAGA : EVENT_TEXT, passage,
                    lower_narrated_prose(c, stmt->prose), 0);
}

void lower_mark(Compiler *c, const Stmt *stmt) {
    Piece kind = {
        .kind = PIECE_WORDS,
        .words = arena_printf(c->arena, "%s%s", stmt->name.text, stmt->prose->pieces ? ": " : ""),
        .next = stmt->prose->pieces};
    Prose whole = {.source = stmt->prose->source, .place = stmt->place, .pieces = &kind};
    lower_event(c, EVENT_MARK, -1, lower_narrated_prose(c, &whole), 0);
}

void lower_narrated_value(Compiler *c, EventKind kind, const Expr *expr) {
    PureRoutine pure =
        pure_routine_begin(c, kind == EVENT_PROMPT ? "a prompt" : "a speaker or music line", false);
    c->at.last_gender = c->narrated_gender;
    Slot value = lower_value(c, expr);
    if (kind == EVENT_SPEAKER) note_person(c, value);
    c->at.last_gender = c->joined_gender;
    lower_event(c, kind, -1, pure_routine_end_narrated(c, &pure, value), 0);
}
