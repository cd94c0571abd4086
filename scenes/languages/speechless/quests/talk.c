/* Finds the dialogue that each interaction plays, and builds a scene for talking to each NPC. */
#include "scenes/languages/speechless/quests/schedule.h"

#include "model/util/path.h"
#include "model/util/text.h"

#include <string.h>

static Script *text_script(Schedule *q, const SpessScope *scope, const char *stem, const char *text,
                           Place quote) {
    quote.column++;
    const Document *document = spess_parse(q->s, stem, text, quote);
    return spess_script(q->s, document->sections, scope);
}

Script *talk_script(Schedule *q, Thing *thing, const char *stem, const Form *string) {
    return text_script(q, &plan_of(q, thing)->scope, stem, string->text, string->place);
}

static const Section *find_section(Schedule *q, const Thing *interaction, const char *stem,
                                   const char *name, Place place) {
    const Document *document = spess_document(q->s, stem);
    const Section *section = document ? document_section(document, name) : NULL;
    if (section) return section;
    Diagnostics *diagnostics = q->ast->diagnostics;
    if (!document) {
        diagnose_warning(diagnostics, place,
                         "the interaction \"%s\" has no text: there is no %s.spess",
                         interaction->name, stem);
        return NULL;
    }
    diagnose_warning(diagnostics, place,
                     "the interaction \"%s\" has no text: %s.spess has no section \"%s\"",
                     interaction->name, stem, name);
    if (!schedule_may_suggest(q)) return NULL;
    Spelling spelling = spelling_of(name);
    for (section = document->sections->next; section; section = section->next)
        spelling_offer(&spelling, section->name);
    diagnose_suggest(diagnostics, spelling.best);
    return NULL;
}

/* "file" or '("file" "section"); the file may have its folders and its ending. */
static const Section *find_source(Schedule *q, const Thing *interaction) {
    const Form *source = form_unquoted(interaction->source), *file = source, *name = NULL;
    if (source->items) {
        file = form_is_symbol(source->items, "list") ? source->items->next : source->items;
        name = file ? file->next : NULL;
    }
    if (!file || file->kind != FORM_STRING || (name && (name->kind != FORM_STRING || name->next))) {
        diagnose_error(q->ast->diagnostics, source->place,
                       ":source takes \"file\" or '(\"file\" \"section\")");
        return NULL;
    }
    g_autofree char *stem = path_name(file->text);
    char *ending = strrchr(stem, '.');
    if (ending && g_ascii_strcasecmp(ending, ".spess") == 0) *ending = '\0';
    return find_section(q, interaction, stem, name ? name->text : NULL, source->place);
}

void talk_find_dialogue(Schedule *q, Thing *interaction) {
    ThingPlan *plan = plan_of(q, interaction);
    g_autofree char *name = g_strdup_printf("%s/%s", plan->scope.task, interaction->name);
    if (interaction->text) {
        /* The name that it would have in a file, so that moving it there changes no result. */
        g_autofree char *stem = g_strdup_printf("%s.%s", plan->scope.quest, name);
        const Document *file = spess_document(q->s, plan->scope.quest);
        bool is_taken = file && document_section(file, name);
        plan->dialogue =
            talk_script(q, interaction, is_taken ? interaction->path : stem, interaction->text);
        return;
    }
    const Section *section = interaction->source ? find_source(q, interaction)
                                                 : find_section(q, interaction, plan->scope.quest,
                                                                name, interaction->place);
    if (section) plan->dialogue = spess_script(q->s, section, &plan->scope);
}

void talk_add(Schedule *q, StmtList *out, Thing *interaction) {
    StmtList completing = {0};
    schedule_run(q, out, plan_of(q, interaction)->dialogue);
    change_add(q, &completing, CHANGE_COMPLETE, interaction, interaction->place);
    schedule_when(q, out, schedule_not(q, state_is(q, interaction, STATE_INACTIVE)), completing);
}

/* NPCs */

typedef struct {
    const char *name;
    Place place;
    GPtrArray *topics; /* its interactions */
    StmtList idle;     /* its default dialogue */
} Npc;

typedef struct {
    GPtrArray *list;
    GHashTable *names;
} Cast;

static Npc *find_npc(Schedule *q, Cast *cast, const char *name, Place place) {
    Npc *npc = g_hash_table_lookup(cast->names, name);
    if (npc) return npc;
    npc = ARENA_NEW(q->ast->arena, Npc);
    *npc = (Npc){name, place, .topics = g_ptr_array_new()};
    g_ptr_array_add(cast->list, npc);
    g_hash_table_insert(cast->names, (gpointer)name, npc);
    return npc;
}

/* Default dialogue belongs to no quest, so it takes the scope of the first thing, which is a
 * storyline. A story with no things still has one plan, whose scope is empty. */
static const SpessScope *idle_scope(const Schedule *q) { return &q->plans[0].scope; }

/* (quest "text" ...) or (T "text" ...) */
static bool is_clause(const Form *clause) {
    bool fits = clause->item_count >= 2 && clause->items->kind == FORM_SYMBOL;
    for (const Form *line = form_item(clause, 1); line; line = line->next)
        fits &= line->kind == FORM_STRING;
    return fits;
}

static void add_clause(Schedule *q, Npc *npc, const Form *clause, int number) {
    Story *story = q->story;
    g_autoptr(GString) text = g_string_new(NULL);
    for (const Form *line = clause->items->next; line; line = line->next)
        g_string_append_printf(text, "%s\n", line->text);
    g_autofree char *stem = g_strdup_printf("default:%s.%d", npc->name, number);
    StmtList body = {0};
    schedule_run(q, &body,
                 text_script(q, idle_scope(q), stem, arena_strdup(q->ast->arena, text->str),
                             form_item(clause, 1)->place));
    tree_stop(q->ast, &body, NOWHERE);

    Place place = clause->items->place;
    const Form *test = clause->items;
    if (!form_is_symbol(test, "t"))
        test = story_list(story, place, story_symbol(story, "complete-p", place),
                          story_list(story, place, story_symbol(story, "quote", place), test, NULL),
                          NULL);
    q->s->scope = idle_scope(q);
    schedule_when(q, &npc->idle, spess_test(q->s, test, &npc->idle), body);
}

static void read_default(Schedule *q, Cast *cast, const Form *form) {
    const Form *name = form_item(form, 1);
    const Form *wrong = NULL;
    for (const Form *clause = form_item(form, 2); clause && !wrong; clause = clause->next)
        if (!is_clause(clause)) wrong = clause;
    if (!name || name->kind != FORM_SYMBOL || wrong) {
        diagnose_error(
            q->ast->diagnostics, (wrong ? wrong : form)->place,
            "expected (define-default-interactions NPC (QUEST \"text\") ... (T \"text\"))");
        return;
    }
    Npc *npc = find_npc(q, cast, name->text, name->place);
    if (npc->idle.first) {
        diagnose_warning(q->ast->diagnostics, name->place,
                         "\"%s\" is given a default dialogue again later, which replaces this one",
                         name->text);
        return;
    }
    int number = 0;
    for (const Form *clause = name->next; clause; clause = clause->next)
        add_clause(q, npc, clause, ++number);
}

static void add_defaults(Schedule *q, Cast *cast) {
    const GPtrArray *forms = q->story->defaults;
    for (guint i = forms->len; i > 0; i--) read_default(q, cast, forms->pdata[i - 1]);
    const Document *file = spess_document(q->s, "default-interactions");
    if (!file) return;
    const Section *fallback = document_section(file, "npc");
    for (const Section *section = file->sections->next; section; section = section->next) {
        if (section == fallback || section->shadowed) continue;
        Npc *npc = find_npc(q, cast, section->key, section->place);
        if (!npc->idle.first)
            schedule_run(q, &npc->idle, spess_script(q->s, section, idle_scope(q)));
    }
    for (guint i = 0; i < cast->list->len && fallback; i++) {
        Npc *npc = cast->list->pdata[i];
        if (!npc->idle.first)
            schedule_run(q, &npc->idle, spess_script(q->s, fallback, idle_scope(q)));
    }
}

static Expr *is_offered(Schedule *q, const Thing *interaction) {
    const Variable *offered = plan_of(q, interaction)->offered;
    return offered ? schedule_read(q, offered) : state_is(q, interaction, STATE_ACTIVE);
}

static void add_topic(Schedule *q, StmtList *out, Thing *interaction) {
    talk_add(q, out, interaction);
    schedule_run(q, out, q->poll);
}

/* The topics are those on offer as the talk starts. Each is raised once at most, or a player who
 * always takes the first would never get away. */
static void add_topic_menu(Schedule *q, StmtList *out, const Npc *npc) {
    Ast *ast = q->ast;
    StmtList asking = {0};
    Stmt *menu = tree_choice(ast, &asking, npc->place);
    g_autoptr(GPtrArray) guards = g_ptr_array_new();
    for (guint i = 0; i < npc->topics->len; i++) {
        Thing *topic = npc->topics->pdata[i];
        const Variable *pending = schedule_variable(q, "%s is pending", topic->path);
        tree_set(ast, out, pending, is_offered(q, topic), NOWHERE);
        Expr *guard =
            tree_operate(ast, EXPR_AND, schedule_read(q, pending), is_offered(q, topic), NOWHERE);
        g_ptr_array_add(guards, guard);
        StmtList body = {0}, back = {0};
        schedule_set(q, &body, pending, 0);
        schedule_set(q, &body, q->leaving, 0);
        add_topic(q, &body, topic);
        tree_jump(ast, &back, NULL, "topics", NOWHERE);
        schedule_when(q, &body, schedule_not(q, schedule_read(q, q->leaving)), back);
        bool has_title = topic->title && topic->title->kind == FORM_STRING && *topic->title->text;
        Response *option = tree_option(
            ast, menu, tree_plain(ast, has_title ? topic->title->text : topic->path, topic->place),
            guard);
        option->id = topic->path;
        option->body = body.first;
    }
    tree_option(ast, menu, tree_plain(ast, "(Leave)", npc->place), NULL);
    tree_label(ast, out, "topics", NOWHERE);
    schedule_when(q, out, schedule_join(q, EXPR_OR, guards), asking);
}

static void build_npc(Schedule *q, const Npc *npc, guint cast_size) {
    Ast *ast = q->ast;
    g_autoptr(GPtrArray) offers = g_ptr_array_new();
    g_autoptr(GPtrArray) news = g_ptr_array_new();
    StmtList body = {0}, several = {0};
    for (guint i = 0; i < npc->topics->len; i++) {
        g_ptr_array_add(offers, is_offered(q, npc->topics->pdata[i]));
        g_ptr_array_add(news, state_is(q, npc->topics->pdata[i], STATE_ACTIVE));
    }
    if (offers->len > 1) {
        add_topic_menu(q, &several, npc);
        tree_stop(ast, &several, NOWHERE);
        schedule_when(q, &body,
                      tree_operate(ast, EXPR_GREATER, schedule_join(q, EXPR_ADD, offers),
                                   tree_number(ast, 1, NOWHERE), NOWHERE),
                      several);
    }
    for (guint i = 0; i < offers->len; i++) {
        StmtList alone = {0};
        add_topic(q, &alone, npc->topics->pdata[i]);
        tree_stop(ast, &alone, NOWHERE);
        schedule_when(q, &body, offers->pdata[i], alone);
    }
    *(body.last ? &body.last->next : &body.first) = npc->idle.first;

    g_autofree char *name = g_strconcat("talk:", npc->name, NULL);
    Script *script = ast_script(ast, name, ROLE_ENTRY, npc->place);
    script->noun = "talk";
    script->setup = body.first;
    if (!npc->idle.first) script->condition = schedule_join(q, EXPR_OR, offers);
    /* All the NPCs with nothing new weigh less together than one with news. */
    script->weight =
        tree_call(ast, "If", NOWHERE, schedule_join(q, EXPR_OR, news), tree_number(ast, 1, NOWHERE),
                  tree_number(ast, 1.0 / cast_size, NOWHERE), NULL);
}

int talk_build(Schedule *q) {
    g_autoptr(GPtrArray) list = g_ptr_array_new();
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    Cast cast = {list, names};
    for (guint i = 0; i < q->story->things->len; i++) {
        Thing *thing = q->story->things->pdata[i];
        if (thing->npc && !thing->is_automatic)
            g_ptr_array_add(find_npc(q, &cast, thing->npc, thing->place)->topics, thing);
    }
    add_defaults(q, &cast);
    int idlers = 0;
    for (guint i = 0; i < list->len; i++) {
        Npc *npc = list->pdata[i];
        build_npc(q, npc, list->len);
        idlers += npc->idle.first != NULL;
        g_ptr_array_unref(npc->topics);
    }
    return idlers;
}
