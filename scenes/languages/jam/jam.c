/* The top of the jam language's reader. It recognises the language's files, and translates each
 * sequence into a scene of the AST: its lines, and then its choices or the sequence that
 * follows. */
#include "scenes/languages/jam/jam.h"

#include "model/util/path.h"
#include "model/util/text.h"
#include "scenes/ast/tree.h"
#include "scenes/languages/jam/story.h"

enum { MOST_NAMED = 3 }; /* entry points, in a message */

typedef struct {
    Jam *jam;
    Ast *ast;
    bool ends_game; /* when a sequence hands control back and no link takes it */
} Teller;

Claim jam_claims(const char *name, const char *head) {
    if (text_ends_in(name, JAM_SCRIPT)) return CLAIM_SCRIPT;
    if (text_ends_in(name, JAM_META))
        return text_ends_in(name, JAM_ASSET JAM_META) ? CLAIM_COMPANION : CLAIM_NONE;
    AssetKind kind = jam_asset_kind(head);
    if (kind == ASSET_OTHER)
        return strstr(head, " _characterDialoguePairs:") ? CLAIM_DOUBTFUL : CLAIM_NONE;
    return kind == ASSET_SEQUENCE ? CLAIM_SCRIPT : CLAIM_SUPPORT;
}

bool jam_skips(const char *path) {
    static const char *const GENERATED[] = {"library", "temp",   "logs",         "obj",
                                            "build",   "builds", "usersettings", NULL};
    g_autofree char *name = path_name(path);
    g_autofree char *lower = g_ascii_strdown(name, -1);
    if (!g_strv_contains(GENERATED, lower)) return false;
    /* Unity keeps its cache in a folder named Library, beside Assets. Any other folder of that name
     * may be a place in the story. */
    g_autofree char *parent = path_folder(path);
    g_autofree char *assets = path_join(parent, "Assets");
    return g_file_test(assets, G_FILE_TEST_IS_DIR);
}

static void tell_cues(const Teller *t, StmtList *block, const JamLine *line, bool compiled) {
    for (Cue cue = 0; cue < CUE_COUNT; cue++) {
        if (line->cues[cue] == JAM_UNKNOWN) continue;
        const Character *owner = cue <= CUE_SECOND_POSE ? line->stage[cue] : NULL;
        const char *name = owner ? jam_fill(t->jam, owner->name, line->place, compiled) : "";
        g_autofree char *text = g_strdup_printf("%s%s%d", name, *name ? " " : "", line->cues[cue]);
        tree_mark(t->ast, block, JAM_CUES[cue].noun, tree_plain(t->ast, text, line->place));
    }
}

static void tell_line(const Teller *t, StmtList *block, const JamLine *line, bool compiled) {
    Ast *ast = t->ast;
    tell_cues(t, block, line, compiled);
    const char *name = jam_fill(t->jam, line->speaker ? line->speaker : "", line->place, compiled);
    const char *text = jam_fill(t->jam, line->text, line->place, compiled);
    if (*text)
        tree_say(ast, block, *name ? tree_text(ast, name, line->place) : NULL,
                 tree_plain(ast, text, line->place));
    if (line->delay) tree_mark(ast, block, "delay", tree_plain(ast, line->delay, line->place));
}

/* Each link wins its share of the weight that those before it have left. */
static void tell_links(const Teller *t, StmtList *block, const Transition *links) {
    Ast *ast = t->ast;
    int left = 0;
    for (const Transition *link = links; link; link = link->next) left += link->weight;
    for (const Transition *link = links; link && left; left -= link->weight, link = link->next) {
        if (!link->weight) continue;
        StmtList won = {0};
        tree_jump(ast, link->weight == left ? block : &won, link->to->name, NULL, link->place);
        if (!won.first) continue;
        Expr *die = tree_call(ast, "Roll", link->place, tree_number(ast, left, link->place), NULL);
        Expr *wins = tree_operate(ast, EXPR_AT_MOST, die,
                                  tree_number(ast, link->weight, link->place), link->place);
        tree_meaning(ast, wins, "the dice pick the link to %s", link->to->name);
        tree_if(ast, block, wins, won.first, NULL, link->place);
    }
}

static void tell_way(const Teller *t, StmtList *block, const Sequence *from,
                     const Transition *way) {
    if (way && way->to) {
        tree_jump(t->ast, block, way->to->name, NULL, way->place);
    } else if (way && way->guid) {
        g_autofree char *why = g_strdup_printf("no sequence has the guid %s", way->guid);
        tree_fault(t->ast, block, why, way->place);
    } else if (from->links) {
        tell_links(t, block, from->links);
    } else if (t->ends_game) {
        tree_end(t->ast, block, from->name, from->place);
    }
}

static void tell_sequence(const Teller *t, const Sequence *sequence) {
    Ast *ast = t->ast;
    StmtList block = {0};
    for (const JamLine *line = sequence->lines; line; line = line->next)
        tell_line(t, &block, line, sequence->asset != NULL);
    Stmt *menu = sequence->choices ? tree_choice(ast, &block, sequence->choices->place) : NULL;
    for (const Transition *choice = sequence->choices; choice; choice = choice->next) {
        const char *label = jam_fill(t->jam, choice->label, choice->place, true);
        StmtList body = {0};
        tell_way(t, &body, sequence, choice);
        tree_option(ast, menu, tree_plain(ast, label, choice->place), NULL)->body = body.first;
    }
    if (!menu) tell_way(t, &block, sequence, sequence->onward);
    Script *script = ast_script(ast, sequence->name, sequence->is_entry ? ROLE_ENTRY : ROLE_PART,
                                sequence->place);
    script->noun = "sequence";
    script->setup = block.first;
}

static bool is_linked(const Jam *jam) {
    for (guint i = 0; i < jam->sequences->len; i++) {
        const Sequence *sequence = jam->sequences->pdata[i];
        if (sequence->choices || sequence->onward || sequence->links) return true;
    }
    return false;
}

static void report_guessed_start(const Jam *jam, int entries) {
    g_autoptr(GString) names = g_string_new("");
    const Sequence *first = NULL;
    for (guint i = 0, named = 0; i < jam->sequences->len && named < MOST_NAMED; i++) {
        const Sequence *sequence = jam->sequences->pdata[i];
        if (!sequence->is_entry) continue;
        g_string_append_printf(names, "%s\"%s\"", named++ ? ", " : "", sequence->name);
        if (!first) first = sequence;
    }
    if (!first) return;
    if (entries == 1)
        diagnose_warning(jam->diagnostics, first->place,
                         "no first sequence is given and the links go round in a circle, so play "
                         "starts at %s",
                         names->str);
    else
        diagnose_warning(jam->diagnostics, first->place,
                         "no first sequence is given, so each turn draws one of the %d that "
                         "nothing leads to: %s%s",
                         entries, names->str, entries > MOST_NAMED ? ", ..." : "");
    diagnose_hint(jam->diagnostics, "choose one with --start, or with start: in game.yaml");
}

/* Whether the jam's sequences are one story, told once, and not cards in a deck. */
static bool is_told_once(const Ast *ast, int entries) {
    const Manifest *manifest = ast->manifest;
    if (manifest->turns_low.text || manifest->years_low.text || manifest->draws_per_season.text)
        return false;
    return manifest->start.text || (entries == 1 && !manifest->scenes && !ast->scripts);
}

static void tell_story(Jam *jam, Ast *ast) {
    const char *start = ast->manifest->start.text;
    int entries = jam_mark_entries(jam);
    bool linked = is_linked(jam);
    const Sequence *first = start ? jam_sequence_named(jam, start) : NULL;
    for (guint i = 0; first && i < jam->sequences->len; i++) {
        Sequence *sequence = jam->sequences->pdata[i];
        sequence->is_entry = sequence == first;
    }
    if (linked && !start && !ast->manifest->scenes && (entries > 1 || jam_starts_in_circle(jam)))
        report_guessed_start(jam, entries);
    Teller teller = {jam, ast, linked && is_told_once(ast, entries)};
    for (guint i = 0; i < jam->sequences->len; i++)
        tell_sequence(&teller, jam->sequences->pdata[i]);
}

void jam_read(Ast *ast) {
    Jam jam = {.sources = ast->sources,
               .arena = ast->arena,
               .diagnostics = ast->diagnostics,
               .sequences = g_ptr_array_new()};
    GHashTable **const tables[] = {&jam.named, &jam.cast,     &jam.sequence_guids, &jam.warned,
                                   &jam.fixed, &jam.changing, &jam.character_guids};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        *tables[i] = g_hash_table_new(g_str_hash, g_str_equal);

    jam_read_declarations(&jam, ast->section);
    jam_read_files(&jam, ast->files, ast->file_count);
    jam_read_links(&jam, ast->section);
    tell_story(&jam, ast);

    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) g_hash_table_unref(*tables[i]);
    g_ptr_array_unref(jam.sequences);
}
