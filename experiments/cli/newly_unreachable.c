/* Finds what an edit put out of reach. Both versions are proved, with no game played, and their
 * items are paired as `compare` pairs them, so that moved lines and renamed scenes are not new. */
#include "experiments/cli/newly_unreachable.h"

#include "analysis/compare/matching.h"
#include "analysis/show/wording.h"
#include "experiments/run/failure.h"
#include "experiments/run/git.h"
#include "scenes/check/proof/proof.h"

#include <string.h>

static const struct {
    ItemKind kind;
    const char *noun;
} JUDGED[] = {[PROOF_OF_SCENE] = {ITEM_SCENE, "scene"},
              [PROOF_OF_RESPONSE] = {ITEM_RESPONSE, "response"},
              [PROOF_OF_PASSAGE] = {ITEM_PASSAGE, "passage"}};

/* Matching uses how often items come up, and no game has been played here. So each item is given a
 * count of one, or of none if the proof rules it out. */
static Tally *tally_of_proofs(const Catalog *catalog, const Prover *prover) {
    Tally *tally = tally_new(catalog);
    for (ProofSubject subject = PROOF_OF_SCENE; subject < PROOF_OF_ENDING; subject++) {
        ItemKind kind = JUDGED[subject].kind;
        for (int32_t i = 0; i < catalog_count(catalog, kind); i++)
            tally->groups[0].counts[catalog_item(catalog, kind, i)->counter].times =
                !prover_rules_out(prover, subject, i);
    }
    return tally;
}

static Matching *match(Catalog *old, const Prover *was, Catalog *new, const Prover *is) {
    Results before = {.catalog = old, .tally = tally_of_proofs(old, was)};
    Results after = {.catalog = new, .tally = tally_of_proofs(new, is)};
    Matching *matching = matching_new(&before, &after);
    tally_free(before.tally);
    tally_free(after.tally);
    return matching;
}

/* A scene or response that is out of reach stands for all that it holds. */
static bool goes_with_holder(const Catalog *catalog, const Prover *prover, const Item *item) {
    if (item->parent >= 0 && prover_rules_out(prover, PROOF_OF_RESPONSE, item->parent)) return true;
    return item->scene >= 0 && prover_rules_out(prover, PROOF_OF_SCENE, item->scene) &&
           !(catalog_item(catalog, ITEM_SCENE, item->scene)->flags & ITEM_HIDDEN);
}

static void add_row(Table *found, const char *noun, const char *name, const Item *item,
                    Proof *taken) {
    g_autoptr(Proof) proof = taken;
    g_autoptr(GString) reason = g_string_new(NULL);
    for (guint i = 0; proof && i < proof->steps->len; i++) {
        const ProofStep *step = &g_array_index(proof->steps, ProofStep, i);
        g_string_append_printf(reason, "%s%s", i ? "; " : "", step->text);
        if (*step->file) g_string_append_printf(reason, " (%s:%d)", step->file, step->line);
    }
    table_add_text(found, noun);
    table_add_text(found, name);
    table_add_text(found, item ? item->file : "");
    table_add_number(found, item ? item->line : 0);
    table_add_text(found, reason->str);
}

static void add_items(Table *found, Catalog *old, const Prover *was, Catalog *new, Prover *is) {
    g_autoptr(Matching) matching = match(old, was, new, is);
    for (ProofSubject subject = PROOF_OF_SCENE; subject < PROOF_OF_ENDING; subject++) {
        ItemKind kind = JUDGED[subject].kind;
        for (int32_t i = 0; i < catalog_count(new, kind); i++) {
            const Item *item = catalog_item(new, kind, i);
            int32_t before = matching->old_of[kind][i];
            if (item->flags & (ITEM_BUILT_IN | ITEM_HIDDEN) || !prover_rules_out(is, subject, i) ||
                (before >= 0 && prover_rules_out(was, subject, before)) ||
                (kind != ITEM_SCENE && goes_with_holder(new, is, item)))
                continue;
            add_row(found, JUDGED[subject].noun, kind == ITEM_SCENE ? item->id : item->text, item,
                    prover_prove(is, subject, i));
        }
    }
}

static void add_endings(Table *found, Catalog *old, const Prover *was, Catalog *new, Prover *is) {
    for (int32_t i = 0; i < (int32_t) new->endings->len; i++) {
        const char *name = new->endings->pdata[i];
        guint before;
        if (!catalog_expects_ending(new, i) || !prover_rules_out(is, PROOF_OF_ENDING, i) ||
            (g_ptr_array_find_with_equal_func(old->endings, name, g_str_equal, &before) &&
             prover_rules_out(was, PROOF_OF_ENDING, (int32_t)before)))
            continue;
        /* An ink story's endings are named after its knots, which are judged as scenes. */
        if (catalog_find_scene(new, name, NULL) >= 0 &&
            prover_rules_out(is, PROOF_OF_SCENE, catalog_find_scene(new, name, NULL)))
            continue;
        add_row(found, "ending", name, NULL, prover_prove(is, PROOF_OF_ENDING, i));
    }
}

Table *newly_unreachable_find(const Program *program, const char *path, const char *revision,
                              const Options *options, GError **error) {
    static const Column COLUMNS[] = {{"kind", NULL, COLUMN_TEXT},   {"name", NULL, COLUMN_TEXT},
                                     {"file", NULL, COLUMN_TEXT},   {"line", NULL, COLUMN_COUNT},
                                     {"reason", NULL, COLUMN_TEXT}, {0}};
    if (strstr(revision, "..")) {
        fail_input(error, "check --git takes one revision, to hold the work tree against");
        return NULL;
    }
    /* The edit may be what gave the assumptions that --strict asks for. */
    Options lenient = *options;
    lenient.strict = false;
    g_autoptr(Content) old = git_load_revision(revision, path, &lenient, FOR_PROVING, NULL, error);
    if (!old) return NULL;
    g_autoptr(Prover) was = prover_new(old->program);
    g_autoptr(Prover) is = prover_new(program);
    Table *found = table_new(COLUMNS);
    add_items(found, old->program->catalog, was, program->catalog, is);
    add_endings(found, old->program->catalog, was, program->catalog, is);
    return found;
}

void newly_unreachable_print(const Table *found, const char *revision, FILE *out) {
    print_safely(out,
                 table_rows(found) ? "Newly unreachable since %s:"
                                   : "Nothing is newly unreachable since %s.",
                 revision);
    for (int row = 0; row < table_rows(found); row++) {
        const char *file = table_text(found, row, "file");
        g_autofree char *place = say_place(file, table_number(found, row, "line"));
        print_safely(out, "  %s%sthe %s \"%s\"", place, *file ? ": " : "",
                     table_text(found, row, "kind"), table_text(found, row, "name"));
        print_safely(out, "    %s", table_text(found, row, "reason"));
    }
}
