/* Groups scenes from the top down. A group that is too large is divided by the first thing that the
 * game offers: folders and files, the parts of a scene's name (such as its knot), tags, or the
 * words of a name. Where that still leaves too many members, neighbours are gathered into runs. */
#include "analysis/report/scene_groups.h"

#include <string.h>

typedef enum { BY_FILE, BY_PART_OF_NAME, BY_TAG, BY_WORD_OF_NAME, DIVISIONS } Division;
static const char *const SEPARATORS[DIVISIONS] = {"/", "./", " ", "_- "};

typedef struct {
    const Catalog *catalog;
    GArray *members;
    GHashTable *names; /* a set, of the groups so far */
} Grouping;

/* Scenes that go together. One scene alone makes no group. */
typedef struct {
    char *name, *label;
    GArray *scenes;
} Share;

static void share_free(gpointer share) {
    g_free(((Share *)share)->name);
    g_free(((Share *)share)->label);
    g_array_unref(((Share *)share)->scenes);
    g_free(share);
}

static void member_clear(gpointer member) {
    g_free(((GroupMember *)member)->name);
    g_free(((GroupMember *)member)->label);
}

static const char *text_of(const Grouping *grouping, const GArray *scenes, guint i, Division by) {
    const Item *scene =
        catalog_item(grouping->catalog, ITEM_SCENE, g_array_index(scenes, int32_t, i));
    return by == BY_FILE ? scene->file : by == BY_TAG ? scene->tags : scene->id;
}

/* The length of the whole parts with which every text begins, with the separator after them. A text
 * may end just short of that separator. */
static size_t shared_length(const Grouping *grouping, const GArray *scenes, Division by) {
    const char *first = text_of(grouping, scenes, 0, by);
    size_t length = strlen(first);
    for (guint i = 0; i < scenes->len; i++) {
        const char *text = text_of(grouping, scenes, i, by);
        size_t same = 0;
        while (same < length && text[same] == first[same]) same++;
        while (same && !(strchr(SEPARATORS[by], text[same]) && strchr(SEPARATORS[by], first[same])))
            same--;
        length = same;
    }
    return length ? length + 1 : 0;
}

static Share *add_share(GPtrArray *shares, char *name, size_t shared) {
    Share *share = g_new(Share, 1);
    *share = (Share){name, g_strdup(strlen(name) > shared ? name + shared : name),
                     g_array_new(FALSE, FALSE, sizeof(int32_t))};
    g_ptr_array_add(shares, share);
    return share;
}

static GPtrArray *divide_by(const Grouping *grouping, const GArray *scenes, Division by) {
    GPtrArray *shares = g_ptr_array_new_with_free_func(share_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    size_t shared = shared_length(grouping, scenes, by);
    for (guint i = 0; i < scenes->len; i++) {
        const char *text = text_of(grouping, scenes, i, by);
        size_t length = MIN(shared, strlen(text));
        length += strcspn(text + length, SEPARATORS[by]);
        g_autofree char *name = length ? g_strndup(text, length) : g_strdup("(others)");
        Share *share = g_hash_table_lookup(by_name, name);
        if (!share) {
            share = add_share(shares, g_steal_pointer(&name), length ? shared : 0);
            /* A file's label does without its extension. */
            if (by == BY_FILE && !text[length] && *share->label != '.')
                share->label[strcspn(share->label, ".")] = '\0';
            g_hash_table_insert(by_name, share->name, share);
        }
        g_array_append_val(share->scenes, g_array_index(scenes, int32_t, i));
    }
    return shares;
}

/* A division is of use if it parts the scenes, and yet keeps a fair number together. Tags and words
 * that leave most scenes in one group are too rare to be how the writer sorts them. */
static bool is_of_use(const GPtrArray *shares, guint scenes, Division by) {
    for (guint i = 0; by >= BY_TAG && i < shares->len; i++)
        if (((const Share *)shares->pdata[i])->scenes->len > scenes * 3 / 4) return false;
    return shares->len > 1 && shares->len <= MAX(scenes * 3 / 4, MOST_MEMBERS_IN_A_GROUP);
}

static GPtrArray *divide(const Grouping *grouping, const GArray *scenes) {
    for (Division by = 0; by < DIVISIONS && scenes->len > MOST_MEMBERS_IN_A_GROUP; by++) {
        g_autoptr(GPtrArray) shares = divide_by(grouping, scenes, by);
        if (is_of_use(shares, scenes->len, by)) return g_steal_pointer(&shares);
    }
    GPtrArray *shares = g_ptr_array_new_with_free_func(share_free);
    size_t shared = shared_length(grouping, scenes, BY_PART_OF_NAME);
    for (guint i = 0; i < scenes->len; i++) {
        char *name = g_strdup(text_of(grouping, scenes, i, BY_PART_OF_NAME));
        g_array_append_val(add_share(shares, name, shared)->scenes,
                           g_array_index(scenes, int32_t, i));
    }
    return shares;
}

static int32_t add_group(Grouping *grouping, int32_t parent, const char *name, const char *label) {
    char *own = g_strdup(name);
    for (int number = 2; g_hash_table_contains(grouping->names, own); number++) {
        g_free(own);
        own = g_strdup_printf("%s (%d)", name, number);
    }
    g_hash_table_add(grouping->names, own);
    GroupMember group = {own, g_strdup(label), -1, parent};
    return (int32_t)g_array_append_val(grouping->members, group)->len - 1;
}

static void add_scenes(Grouping *grouping, int32_t group, const GArray *scenes);

static void add_member(Grouping *grouping, int32_t group, const Share *share) {
    if (share->scenes->len > 1) {
        add_scenes(grouping, add_group(grouping, group, share->name, share->label), share->scenes);
        return;
    }
    const char *name = text_of(grouping, share->scenes, 0, BY_PART_OF_NAME);
    GroupMember scene = {g_strdup(name),
                         g_strdup(g_str_equal(name, share->name) ? share->label : name),
                         g_array_index(share->scenes, int32_t, 0), group};
    g_array_append_val(grouping->members, scene);
}

static void add_shares(Grouping *grouping, int32_t group, Share *const *shares, guint count) {
    enum { MOST = MOST_MEMBERS_IN_A_GROUP, USUAL_RUN = MOST * 2 / 3 };
    for (guint i = 0; count <= MOST && i < count; i++) add_member(grouping, group, shares[i]);
    gsize runs = count <= MOST ? 0 : MIN((count + USUAL_RUN - 1) / USUAL_RUN, MOST);
    for (gsize run = 0; run < runs; run++) {
        gsize first = count * run / runs, end = count * (run + 1) / runs;
        g_autofree char *name =
            g_strdup_printf("%s to %s", shares[first]->label, shares[end - 1]->label);
        add_shares(grouping, add_group(grouping, group, name, name), shares + first,
                   (guint)(end - first));
    }
}

static void add_scenes(Grouping *grouping, int32_t group, const GArray *scenes) {
    g_autoptr(GPtrArray) shares = divide(grouping, scenes);
    add_shares(grouping, group, (Share *const *)shares->pdata, shares->len);
}

GArray *scene_groups_new(const Catalog *catalog, const GArray *scenes) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    Grouping grouping = {catalog, g_array_new(FALSE, FALSE, sizeof(GroupMember)), names};
    g_array_set_clear_func(grouping.members, member_clear);
    int32_t root = add_group(&grouping, -1, "", "");
    if (scenes->len) add_scenes(&grouping, root, scenes);
    return grouping.members;
}
