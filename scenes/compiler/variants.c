/* Lowers the counting of variants. A roll among arms that vary no further is one instruction. A
 * passage with conditions or nested variants gets a routine that takes the same branches as its
 * text does, and builds none of the words. Both have dice of their own, and a routine's faults are
 * ignored, so counting changes no game. Pairs such as <his/her> are grammar, and are not counted.
 */
#include "scenes/compiler/variants.h"

#include "scenes/compiler/lower_expression.h"
#include "scenes/compiler/lower_statement.h"

#include <string.h>

typedef struct {
    Compiler *c;
    Item passage;
    int count; /* of its variants so far */
} VariantCounter;

static bool has_arms(const Piece *piece) {
    return piece->kind == PIECE_VARIANT || piece->kind == PIECE_EITHER;
}

static bool varies(const Prose *prose) {
    for (const Piece *piece = prose->pieces; piece; piece = piece->next)
        if (has_arms(piece)) return true;
    return false;
}

static bool is_single_roll(const Piece *piece) {
    for (const Prose *arm = piece->arms; arm; arm = arm->next)
        if (varies(arm)) return false;
    return piece->kind == PIECE_VARIANT;
}

static bool needs_routine(const Prose *prose) {
    for (const Piece *piece = prose->pieces; piece; piece = piece->next)
        if (has_arms(piece) && !is_single_roll(piece)) return true;
    return false;
}

static void spell(const Prose *prose, GString *out) {
    if (*prose->source) {
        g_string_append(out, prose->source);
        return;
    }
    for (const Piece *piece = prose->pieces; piece; piece = piece->next)
        g_string_append(out, piece->kind == PIECE_WORDS ? piece->words : "{...}");
}

static bool has_own_words(const Prose *arm) {
    for (const Piece *piece = arm->pieces; piece; piece = piece->next)
        if (piece->kind == PIECE_WORDS && piece->words[strspn(piece->words, " \t")]) return true;
    return false;
}

/* Returns the new variant's counter, or -1 if the arm is not counted. */
static int32_t add_variant(VariantCounter *counter, const Prose *arm) {
    Builder *builder = counter->c->builder;
    g_autoptr(GString) text = g_string_new(NULL);
    spell(arm, text);
    /* A passage that is all one branch has been counted already. */
    if (!has_own_words(arm) || g_str_equal(text->str, counter->passage.text)) return -1;
    g_autofree char *id = g_strdup_printf("%s|%d", counter->passage.id, ++counter->count);
    Item item = counter->passage;
    item.id = id;
    item.kind = "variant";
    item.text = g_strstrip(text->str);
    item.words = prose_words(arm);
    return builder_counter(builder, ITEM_VARIANT, builder_item(builder, ITEM_VARIANT, item));
}

static void count_single_roll(VariantCounter *counter, const Piece *piece) {
    Builder *builder = counter->c->builder;
    int32_t first = -1, counted = 0;
    for (const Prose *arm = piece->arms; arm; arm = arm->next) {
        int32_t own = add_variant(counter, arm);
        if (own < 0) continue;
        if (!counted) first = own;
        g_assert(own == first + counted);
        counted++;
    }
    if (counted && !builder->narrating)
        builder_emit(builder, OP_COUNT_ONE_OF, first, counted, piece->arm_count);
}

static void count_arms(VariantCounter *counter, const Prose *prose) {
    Builder *builder = counter->c->builder;
    for (const Piece *piece = prose->pieces; piece; piece = piece->next) {
        if (!has_arms(piece)) continue;
        if (is_single_roll(piece)) {
            count_single_roll(counter, piece);
            continue;
        }
        guint mark = builder_mark(builder);
        Slot picked = lower_arm_number(counter->c, piece);
        Label done = {0};
        int number = piece->kind == PIECE_VARIANT;
        for (const Prose *arm = piece->arms; arm; arm = arm->next) {
            Label other = {0};
            builder_jump(builder, OP_UNLESS_EQUAL, picked, builder_number(builder, number++),
                         &other);
            int32_t own = add_variant(counter, arm);
            if (own >= 0) builder_emit(builder, OP_COUNT, own, 0, 0);
            count_arms(counter, arm);
            builder_jump(builder, OP_JUMP, 0, 0, &done);
            builder_bind(builder, &other);
        }
        builder_bind(builder, &done);
        builder_release(builder, mark);
    }
}

void variants_lower(Compiler *c, const Prose *prose, int32_t passage) {
    VariantCounter counter = {c, *catalog_item(c->builder->program->catalog, ITEM_PASSAGE, passage),
                              0};
    if (!needs_routine(prose)) {
        count_arms(&counter, prose);
        return;
    }
    PureRoutine pure = pure_routine_begin(c, "a placeholder", false);
    count_arms(&counter, prose);
    /* Every program has the same catalog, but one that narrates keeps no counts. */
    if (!counter.count || c->builder->narrating) {
        pure_routine_drop(c, &pure);
        return;
    }
    int32_t routine = pure_routine_end(c, &pure, compiler_zero(c));
    builder_emit(c->builder, OP_COUNT_VARIANTS, 0, 0, routine);
}
