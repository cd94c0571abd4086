/* Text with placeholders. A batch only counts what players read; the words are put together in a
 * narrating program, or where a script keeps them as a string. */
#include "scenes/osl/compiler.h"

/* Prose and strings each remember the last person, so that editing prose changes no string. */
static Slot last_sex(const Compiler *c) {
    return c->builder->scratch == &c->builder->routine_scratch ? c->told_sex : c->joined_sex;
}

static bool has_sex(const Entry *field) {
    while (field && g_ascii_strcasecmp(field->name.text, "sex") != 0) field = field->next;
    return field != NULL;
}

static void note_person(Compiler *c, Slot value) {
    Builder *builder = c->builder;
    guint mark = builder_mark(builder);
    for (guint i = 0; value >= 0 && i < c->kinds->len; i++) {
        const KindEntry *kind = ((KindInfo *)c->kinds->pdata[i])->entry;
        if (!has_sex(kind->traits) && !has_sex(kind->fields) && !has_sex(kind->derived)) continue;
        Label other = {0};
        builder_jump(builder, OP_UNLESS_KIND, value, (int32_t)i, &other);
        builder_move(builder, last_sex(c),
                     lower_field(c, value, (int32_t)i, find_field(c, "sex")->name), mark);
        builder_release(builder, mark);
        builder_bind(builder, &other);
    }
}

static void join(Compiler *c, Slot text, Slot more) {
    builder_emit(c->builder, OP_JOIN, text, text, more);
}

static void join_value(Compiler *c, Slot text, const Expr *expr) {
    guint mark = builder_mark(c->builder);
    const char *pure_in = c->pure_in;
    if (!pure_in) c->pure_in = "a placeholder";
    Slot value = lower_value(c, expr);
    bool names_someone = expr->kind == EXPR_PROPERTY && expr->left &&
                         expr->left->kind == EXPR_NAME && g_str_equal(expr->name.key, "name");
    note_person(c, names_someone ? lower_value(c, expr->left) : value);
    join(c, text, value);
    c->pure_in = pure_in;
    builder_release(c->builder, mark);
}

static void join_pieces(Compiler *c, Slot text, const Prose *prose);

static void join_one_arm(Compiler *c, Slot text, const Piece *piece) {
    Builder *builder = c->builder;
    guint mark = builder_mark(builder);
    bool by_sex = piece->kind == PIECE_GENDER;
    Slot female = builder_constant(builder, builder_symbol(builder, "female", "female"));
    Slot picked = by_sex ? builder_operate(builder, OP_EQUAL, last_sex(c), female, mark)
                         : builder_operate(builder, OP_VARIANT,
                                           builder_number(builder, piece->arm_count), 0, mark);
    Label done = {0};
    int number = by_sex ? 0 : 1;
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
        else if (!c->unspoken)
            join(c, text, words_constant(c, piece->words));
    }
}

Slot lower_prose(Compiler *c, const Prose *prose) {
    const Piece *first = prose->pieces;
    if (!first) return words_constant(c, "");
    if (first->kind == PIECE_WORDS && !first->next) return words_constant(c, first->words);
    Slot text =
        builder_operate(c->builder, OP_MOVE, words_constant(c, ""), 0, builder_mark(c->builder));
    join_pieces(c, text, prose);
    return text;
}

int32_t lower_told_prose(Compiler *c, const Prose *prose) {
    const Piece *first = prose->pieces;
    bool narrating = c->builder->narrating;
    if (!narrating && (!first || (first->kind == PIECE_WORDS && !first->next))) return NO_ROUTINE;
    Aside aside = aside_begin(c, "a placeholder", false);
    bool unspoken = c->unspoken;
    c->unspoken = !narrating;
    Slot text = lower_prose(c, prose);
    c->unspoken = unspoken;
    return aside_end_told(c, &aside, text);
}

/* A placeholder is a word, or part of the one that it touches. */
static double count_words(const Prose *prose, bool *in_word) {
    double words = 0;
    for (const Piece *piece = prose->pieces; piece; piece = piece->next) {
        const char *letters = piece->kind == PIECE_VALUE ? "x" : piece->words;
        for (; letters && *letters; letters++) {
            bool is_letter = !g_ascii_isspace(*letters);
            words += is_letter && !*in_word;
            *in_word = is_letter;
        }
        bool before = *in_word;
        for (const Prose *arm = piece->arms; arm; arm = arm->next) {
            *in_word = before;
            words += count_words(arm, in_word) / piece->arm_count;
        }
    }
    return words;
}

double prose_words(const Prose *prose) { return count_words(prose, &(bool){false}); }

void lower_tell(Compiler *c, ToldKind kind, int32_t item, int32_t routine, Slot slot) {
    if (c->builder->narrating)
        set_d(builder_emit(c->builder, OP_TELL, (int32_t)kind, item, routine), slot);
}

void lower_passage(Compiler *c, const Stmt *stmt) {
    if (!may_perform(c, stmt->place, "has text")) return;
    bool is_saga = stmt->kind == STMT_SAGA;
    g_autofree char *id =
        g_strdup_printf("%s#%06x", c->path, (unsigned)(mix_name(stmt->prose->source) >> 40));
    Item item = item_here(c, stmt->place);
    item.id = id;
    item.kind = is_saga ? "saga" : "text";
    item.text = stmt->prose->source;
    item.words = prose_words(stmt->prose);
    int32_t passage = builder_item(c->builder, ITEM_PASSAGE, item);
    builder_count(c->builder, builder_counter(c->builder, ITEM_PASSAGE, passage));
    lower_tell(c, is_saga ? TOLD_SAGA : TOLD_TEXT, passage, lower_told_prose(c, stmt->prose), 0);
}

void lower_told_value(Compiler *c, ToldKind kind, const Expr *expr) {
    Aside aside =
        aside_begin(c, kind == TOLD_PROMPT ? "a prompt" : "a speaker or music line", false);
    Slot value = lower_value(c, expr);
    if (kind == TOLD_SPEAKER) note_person(c, value);
    lower_tell(c, kind, -1, aside_end_told(c, &aside, value), 0);
}
