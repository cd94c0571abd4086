/* The manifest's named lists, in which a later layer's entry takes an earlier one's position. */
#include "scenes/manifest/layer.h"

#include "model/util/text.h"

#include <string.h>

static char *bare_name(const char *name) { return g_strstrip(g_strndup(name, strcspn(name, "("))); }

static char *index_key(const Layers *layers, const void *head, const char *name) {
    if (head == (const void *)&layers->manifest->assumptions) {
        g_autofree char *key = assumption_key(name);
        return g_strdup_printf("%p %s", head, key);
    }
    /* In "Intro (2)" and Var("a-b") the brackets hold no parameters. */
    bool whole = head == &layers->manifest->scenes || head == &layers->manifest->variables;
    g_autofree char *bare = whole ? g_strstrip(g_strdup(name)) : bare_name(name);
    g_autofree char *folded = text_fold(bare);
    return g_strdup_printf("%p %s", head, osl_without_player(folded));
}

/* The link is a pointer to the entry's own type, so it is copied rather than cast. */
static void *follow(const void *link) {
    void *entry = NULL;
    memcpy((void *)&entry, link, sizeof entry);
    return entry;
}

static void point(void *link, void *entry) { memcpy(link, (void *)&entry, sizeof entry); }

static void *link_of(NamedList list, void *entry) { return (char *)entry + list.next_offset; }

void *layer_find(Layers *layers, const void *head, const char *name) {
    g_autofree char *key = index_key(layers, head, name);
    return g_hash_table_lookup(layers->entries, key);
}

static void report_missing(Layers *layers, NamedList list, Snippet name) {
    diagnose_error(layers->diagnostics, name.place, "the manifest has no \"%s\" to change there",
                   name.text);
    Spelling spelling = spelling_of(name.text);
    for (Snippet *other = follow(list.head); other; other = follow(link_of(list, other))) {
        if (!other->text) continue;
        spelling_offer(&spelling,
                       arena_strndup(layers->arena, other->text, strcspn(other->text, "(")));
    }
    diagnose_suggest(layers->diagnostics, spelling.best);
}

void *layer_entry(Layers *layers, NamedList list, Snippet name, bool open) {
    Snippet *entry = layer_find(layers, list.head, name.text);
    if (entry && entry->place.file == layers->file) {
        diagnose_error(layers->diagnostics, name.place, "\"%s\" is already given on line %d",
                       entry->text, entry->place.line);
        return NULL;
    }
    if (entry) {
        /* An option keeps the manifest's spelling, and a function's parameters unless it has any.
         */
        if (!layers->in_option || strchr(name.text, '(')) *entry = name;
        return entry;
    }
    if (layers->in_option && !open) {
        report_missing(layers, list, name);
        return NULL;
    }
    entry = arena_alloc(layers->arena, list.size);
    *entry = name;
    void *tail = g_hash_table_lookup(layers->tails, list.head);
    point(tail ? tail : list.head, entry);
    g_hash_table_insert(layers->tails, list.head, link_of(list, entry));
    g_hash_table_insert(layers->entries, index_key(layers, list.head, name.text), entry);
    return entry;
}

void layer_displace(Layers *layers, const void *head, const char *name) {
    g_autofree char *bare = bare_name(name);
    g_autofree char *key = index_key(layers, head, bare);
    Snippet *entry = g_hash_table_lookup(layers->entries, key);
    if (!entry || entry->place.file == layers->file) return;
    entry->text = NULL;
    g_hash_table_remove(layers->entries, key);
}

void layer_sweep(NamedList list) {
    void *link = list.head;
    for (Snippet *entry = follow(link); entry; entry = follow(link)) {
        if (entry->text)
            link = link_of(list, entry);
        else
            point(link, follow(link_of(list, entry)));
    }
}

/* Case and spacing do not make another expression, except inside a string. */
static char *tracked_key(const char *expression) {
    if (strchr(expression, '"')) return g_strdup(expression);
    char *key = text_fold(expression), *to = key;
    for (const char *from = key; *from; from++)
        if (!g_ascii_isspace(*from)) *to++ = *from;
    *to = '\0';
    return key;
}

void layer_drop_repeats(Word **words) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    while (*words) {
        if (g_hash_table_add(seen, tracked_key((*words)->word.text)))
            words = &(*words)->next;
        else
            *words = (*words)->next;
    }
}
