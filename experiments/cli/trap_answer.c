/* Names a trap's scenes and responses from the catalog, for `replay` and for the summary. */
#include "experiments/cli/trap_answer.h"

#include "analysis/show/table.h"
#include "analysis/show/wording.h"
#include "model/util/text.h"
#include "scenes/compile.h"

enum { MOST_NAMED = 8 };

static const Item *item_at(const Catalog *catalog, ItemKind kind, const GArray *items, guint i) {
    return catalog_item(catalog, kind, g_array_index(items, int32_t, i));
}

static char *list_of(const Catalog *catalog, ItemKind kind, const GArray *items) {
    GString *text = g_string_new("");
    for (guint i = 0; i < MIN(items->len, MOST_NAMED); i++) {
        const Item *item = item_at(catalog, kind, items, i);
        if (i) g_string_append(text, i + 1 == items->len ? " and " : ", ");
        if (kind == ITEM_SCENE)
            g_string_append(text, item->id);
        else
            g_string_append_printf(text, "\"%s\"", item->text);
    }
    if (items->len > MOST_NAMED)
        g_string_append_printf(text, " and %u more", items->len - MOST_NAMED);
    return g_string_free(text, FALSE);
}

/* The sentences, in an array that ends in NULL. */
static GStrv sentences_of(const Catalog *catalog, const TrapHistory *history) {
    GStrv sentences = g_new0(char *, 4);
    g_autofree char *scenes = list_of(catalog, ITEM_SCENE, history->scenes);
    g_autofree char *responses = list_of(catalog, ITEM_RESPONSE, history->responses);
    sentences[0] = g_strdup_printf("The player is trapped %s %s, going round by %s.",
                                   history->scenes->len > 1 ? "between" : "in", scenes, responses);
    if (!history->last_choice) {
        sentences[1] = g_strdup(
            history->choices ? "No choice was found that could have avoided it."
                             : "No choice could have avoided it: the first menu has no way out.");
        return sentences;
    }
    const Item *taken = catalog_item(catalog, ITEM_RESPONSE, history->taken);
    g_autofree char *place = say_place(taken->file, taken->line);
    sentences[1] =
        g_strdup_printf("The last choice that could have avoided it was choice %d, \"%s\" (%s).",
                        history->last_choice, taken->text, place);
    sentences[2] = g_strdup_printf("There was still a way out by \"%s\".",
                                   catalog_item(catalog, ITEM_RESPONSE, history->instead)->text);
    return sentences;
}

char *trap_answer_describe(const Catalog *catalog, const TrapHistory *history) {
    g_auto(GStrv) sentences = sentences_of(catalog, history);
    return g_strjoinv(" ", sentences);
}

void trap_answer_print(const Catalog *catalog, const TrapHistory *history, const char *indent,
                       FILE *out) {
    g_auto(GStrv) sentences = sentences_of(catalog, history);
    for (char **sentence = sentences; *sentence; sentence++)
        print_safely(out, "%s%s", indent, *sentence);
}

void trap_answer_explain(const Results *results, int64_t number, FILE *out) {
    if (!results->sources) return;
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Program) program =
        compile_game(results->sources, results->options, FOR_COUNTING, diagnostics);
    if (!program) return;
    g_autoptr(Chooser) chooser = chooser_new(program);
    g_autoptr(TrapHistory) history = trap_history_of(program, results->options, chooser, number);
    if (history) trap_answer_print(program->catalog, history, "    ", out);
}

static json_t *response_to_json(const Item *item) {
    return json_pack("{so so so si}", "id", json_from_bytes(item->id), "label",
                     json_from_bytes(item->text), "file", json_from_bytes(item->file), "line",
                     item->line);
}

json_t *trap_answer_to_json(const Catalog *catalog, const TrapHistory *history) {
    if (!history) return json_null();
    json_t *scenes = json_array(), *responses = json_array(), *last = json_null();
    for (guint i = 0; i < history->scenes->len; i++)
        json_array_append_new(
            scenes, json_from_bytes(item_at(catalog, ITEM_SCENE, history->scenes, i)->id));
    for (guint i = 0; i < history->responses->len; i++)
        json_array_append_new(
            responses, response_to_json(item_at(catalog, ITEM_RESPONSE, history->responses, i)));
    if (history->last_choice)
        last = json_pack("{si so so}", "number", history->last_choice, "taken",
                         response_to_json(catalog_item(catalog, ITEM_RESPONSE, history->taken)),
                         "instead",
                         response_to_json(catalog_item(catalog, ITEM_RESPONSE, history->instead)));
    return json_pack("{si so so so}", "after_choices", history->choices, "scenes", scenes,
                     "responses", responses, "last_choice", last);
}
