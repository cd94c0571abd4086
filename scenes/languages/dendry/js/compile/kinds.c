/* Interns atoms and sets of atoms in hash tables, and remembers each union that it works out. */
#include "scenes/languages/dendry/js/compile/kinds.h"

#include "model/limits.h"
#include "model/value/value.h"

#include <string.h>

/* A longer string that is built in play is taken to be any string, since it is no key. */
enum { LONGEST_KEY = 200 };

typedef struct {
    const Kinds *a, *b, *both;
} Union;

static guint atom_hash(gconstpointer key) {
    const Atom *atom = key;
    uint64_t bits = value_number(atom->number).bits ^ (uintptr_t)atom->scene ^
                    (uintptr_t)atom->instance ^ atom->part;
    return atom->text ? g_str_hash(atom->text) : (guint)mix(bits);
}

static gboolean atom_equal(gconstpointer left, gconstpointer right) {
    const Atom *a = left, *b = right;
    return a->kind == b->kind && a->number == b->number && a->part == b->part &&
           a->scene == b->scene && a->instance == b->instance && !g_strcmp0(a->text, b->text);
}

static guint set_hash(gconstpointer key) {
    const Kinds *kinds = key;
    guint hash = 0;
    for (int i = 0; i < kinds->count; i++) hash = hash * 1000003 + (guint)kinds->atoms[i]->id;
    return hash;
}

static gboolean set_equal(gconstpointer left, gconstpointer right) {
    const Kinds *a = left, *b = right;
    if (a->count != b->count) return false;
    for (int i = 0; i < a->count; i++)
        if (a->atoms[i] != b->atoms[i]) return false;
    return true;
}

static guint union_hash(gconstpointer key) {
    const Union *pair = key;
    return (guint)mix(mix((uintptr_t)pair->a) ^ (uintptr_t)pair->b);
}

static gboolean union_equal(gconstpointer left, gconstpointer right) {
    const Union *a = left, *b = right;
    return a->a == b->a && a->b == b->b;
}

typedef struct {
    const Kinds *whole;
    int mask;
    const Kinds *part;
} Subset;

static guint part_hash(gconstpointer key) {
    const Subset *subset = key;
    return (guint)mix((uintptr_t)subset->whole) ^ (guint)subset->mask;
}

static gboolean part_equal(gconstpointer left, gconstpointer right) {
    const Subset *a = left, *b = right;
    return a->whole == b->whole && a->mask == b->mask;
}

void universe_init(Universe *u) {
    *u = (Universe){.arena = arena_new(),
                    .atoms = g_hash_table_new(atom_hash, atom_equal),
                    .sets = g_hash_table_new(set_hash, set_equal),
                    .unions = g_hash_table_new(union_hash, union_equal),
                    .parts = g_hash_table_new(part_hash, part_equal),
                    .joins = g_hash_table_new(union_hash, union_equal),
                    .spellings = g_hash_table_new(NULL, NULL),
                    .next_id = 1};
    u->undefined = atom_like(u, (Atom){.kind = ATOM_UNDEFINED});
    u->null = atom_like(u, (Atom){.kind = ATOM_NULL});
    u->yes = atom_like(u, (Atom){.kind = ATOM_BOOLEAN, .number = 1});
    u->no = atom_like(u, (Atom){.kind = ATOM_BOOLEAN});
    u->any_number = atom_like(u, (Atom){.kind = ATOM_ANY_NUMBER});
    u->any_string = atom_like(u, (Atom){.kind = ATOM_ANY_STRING});
    u->nothing = kinds_of(u, g_ptr_array_new());
    u->booleans = kinds_union(u, u->yes->alone, u->no->alone);
}

void universe_clear(Universe *u) {
    g_hash_table_unref(u->atoms);
    g_hash_table_unref(u->sets);
    g_hash_table_unref(u->unions);
    g_hash_table_unref(u->parts);
    g_hash_table_unref(u->joins);
    g_hash_table_unref(u->spellings);
    arena_free(u->arena);
}

static void add(GPtrArray *atoms, const Atom *atom) { g_ptr_array_add(atoms, (gpointer)atom); }

const Atom *atom_like(Universe *u, Atom like) {
    Atom *atom = g_hash_table_lookup(u->atoms, &like);
    if (atom) return atom;
    atom = ARENA_NEW(u->arena, Atom);
    *atom = like;
    if (!like.id) atom->id = u->next_id++;
    if (like.text) atom->text = arena_strdup(u->arena, like.text);
    g_hash_table_add(u->atoms, atom);
    GPtrArray *one = g_ptr_array_new();
    add(one, atom);
    atom->alone = kinds_of(u, one);
    return atom;
}

const Atom *atom_number(Universe *u, double number) {
    if (!isfinite(number) || (number == 0 && signbit(number))) return u->any_number;
    return atom_like(u, (Atom){.kind = ATOM_NUMBER, .number = number});
}

const Atom *atom_string(Universe *u, const char *text) {
    return atom_like(u, (Atom){.kind = ATOM_STRING, .text = text});
}

bool atom_is(const Atom *atom, int mask) { return mask >> atom->kind & 1; }

const Atom *atom_as_string(Universe *u, const Atom *atom) {
    if (atom_is(atom, MAY_BE_STRING)) return atom;
    if (atom_is(atom, MAY_BE_REFERENCE)) return u->any_string;
    if (atom == u->undefined) return atom_string(u, "undefined");
    if (atom == u->null) return atom_string(u, "null");
    if (atom->kind == ATOM_BOOLEAN) return atom_string(u, atom == u->yes ? "true" : "false");
    const Atom *spelling = g_hash_table_lookup(u->spellings, atom);
    if (spelling) return spelling;
    /* Fifteen digits that read back as the number are also the fewest that do. */
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(digits, sizeof digits, "%.15g", atom->number);
    if (atom->kind == ATOM_NUMBER && !strchr(digits, 'e') &&
        g_ascii_strtod(digits, NULL) == atom->number)
        spelling = atom_string(u, digits);
    else
        spelling = atom_like(u, (Atom){.kind = ATOM_PATTERN, .text = WILDCARD});
    g_hash_table_insert(u->spellings, (gpointer)atom, (gpointer)spelling);
    return spelling;
}

static bool matches(const char *pattern, const char *text) {
    for (; *pattern != *WILDCARD; pattern++, text++)
        if (*pattern != *text || !*text) return *pattern == *text;
    for (size_t digits = strspn(text, "-.0123456789"); digits; digits--)
        if (matches(pattern + 1, text + digits)) return true;
    return false;
}

bool atom_matches(const Atom *vague, const char *text) {
    return vague->kind == ATOM_ANY_STRING || matches(vague->text, text);
}

static gint by_id(gconstpointer left, gconstpointer right) {
    return (*(const Atom *const *)left)->id - (*(const Atom *const *)right)->id;
}

const Kinds *kinds_of(Universe *u, GPtrArray *atoms) {
    bool is_sorted = true;
    for (guint i = 1; i < atoms->len && is_sorted; i++)
        is_sorted = by_id(&atoms->pdata[i - 1], &atoms->pdata[i]) <= 0;
    if (!is_sorted) g_ptr_array_sort(atoms, by_id);
    Kinds like = {.atoms = (const Atom **)atoms->pdata};
    for (guint i = 0; i < atoms->len; i++) {
        if (like.count && like.atoms[like.count - 1] == like.atoms[i]) continue;
        like.mask |= 1 << like.atoms[i]->kind;
        like.atoms[like.count++] = like.atoms[i];
    }
    Kinds *kinds = g_hash_table_lookup(u->sets, &like);
    if (!kinds) {
        kinds = ARENA_NEW(u->arena, Kinds);
        *kinds = like;
        kinds->atoms = arena_alloc(u->arena, sizeof(Atom *) * (size_t)(like.count + 1));
        kinds->least = INFINITY;
        kinds->greatest = -INFINITY;
        for (int i = 0; i < like.count; i++) {
            const Atom *atom = kinds->atoms[i] = like.atoms[i];
            if (atom->kind != ATOM_NUMBER) continue;
            kinds->least = MIN(kinds->least, atom->number);
            kinds->greatest = MAX(kinds->greatest, atom->number);
        }
        g_hash_table_add(u->sets, kinds);
        u->members += like.count;
    }
    g_ptr_array_unref(atoms);
    return kinds;
}

const Kinds *kinds_range(Universe *u, int low, int high) {
    GPtrArray *atoms = g_ptr_array_new();
    for (int number = low; number <= high; number++) add(atoms, atom_number(u, number));
    return kinds_of(u, atoms);
}

static void add_some(GPtrArray *atoms, const Kinds *kinds, int mask) {
    for (int i = 0; i < kinds->count; i++)
        if (atom_is(kinds->atoms[i], mask)) add(atoms, kinds->atoms[i]);
}

const Kinds *kinds_union(Universe *u, const Kinds *a, const Kinds *b) {
    if (a == b || !b->count) return a;
    if (!a->count) return b;
    Union *known = g_hash_table_lookup(u->unions, &(Union){a, b, NULL});
    if (known) return known->both;
    int mask = MAY_BE_ANYTHING;
    if ((a->mask | b->mask) & 1 << ATOM_ANY_NUMBER) mask ^= 1 << ATOM_NUMBER;
    GPtrArray *atoms = g_ptr_array_sized_new((guint)(a->count + b->count));
    for (int i = 0, j = 0; i < a->count || j < b->count;) {
        bool is_a = j == b->count || (i < a->count && a->atoms[i]->id < b->atoms[j]->id);
        const Atom *atom = is_a ? a->atoms[i++] : b->atoms[j++];
        if (atom_is(atom, mask)) add(atoms, atom);
    }
    known = ARENA_NEW(u->arena, Union);
    *known = (Union){a, b, kinds_of(u, atoms)};
    g_hash_table_add(u->unions, known);
    return known->both;
}

const Kinds *kinds_only(Universe *u, const Kinds *kinds, int mask) {
    if (kinds_within(kinds, mask)) return kinds;
    if (!(kinds->mask & mask)) return u->nothing;
    Subset *known = g_hash_table_lookup(u->parts, &(Subset){kinds, mask, NULL});
    if (known) return known->part;
    GPtrArray *atoms = g_ptr_array_new();
    add_some(atoms, kinds, mask);
    known = ARENA_NEW(u->arena, Subset);
    *known = (Subset){kinds, mask, kinds_of(u, atoms)};
    g_hash_table_add(u->parts, known);
    return known->part;
}

static const Atom *joined(Universe *u, const Atom *left, const Atom *right) {
    left = atom_as_string(u, left);
    right = atom_as_string(u, right);
    if (left == u->any_string || right == u->any_string) return u->any_string;
    g_autofree char *text = g_strconcat(left->text, right->text, NULL);
    bool is_pattern = left->kind == ATOM_PATTERN || right->kind == ATOM_PATTERN;
    if (strlen(text) > LONGEST_KEY || (left->kind == ATOM_PATTERN && right->kind == ATOM_PATTERN))
        return u->any_string;
    return atom_like(u, (Atom){.kind = is_pattern ? ATOM_PATTERN : ATOM_STRING, .text = text});
}

const Kinds *kinds_joined(Universe *u, const Kinds *left, const Kinds *right) {
    if ((int64_t)left->count * right->count > LIMIT_JS_STRINGS ||
        (left->mask | right->mask) & 1 << ATOM_ANY_STRING)
        return u->any_string->alone;
    Union *known = g_hash_table_lookup(u->joins, &(Union){left, right, NULL});
    if (known) return known->both;
    GPtrArray *atoms = g_ptr_array_new();
    for (int i = 0; i < left->count; i++)
        for (int j = 0; j < right->count; j++)
            add(atoms, joined(u, left->atoms[i], right->atoms[j]));
    known = ARENA_NEW(u->arena, Union);
    *known = (Union){left, right, kinds_of(u, atoms)};
    g_hash_table_add(u->joins, known);
    return known->both;
}

bool kinds_have(const Kinds *kinds, const Atom *atom) {
    for (int i = 0; i < kinds->count; i++)
        if (kinds->atoms[i] == atom) return true;
    return false;
}

bool kinds_within(const Kinds *kinds, int mask) { return !(kinds->mask & ~mask); }
