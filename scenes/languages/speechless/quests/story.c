/* Reads the forms of Speechless's quest files into the tree of story.h, and looks its quests,
 * tasks and triggers up by name. */
#include "scenes/languages/speechless/quests/story.h"

#include "model/limits.h"
#include "model/util/text.h"

#include <stdarg.h>
#include <string.h>

const char *thing_noun(const Thing *thing) {
    static const char *const nouns[] = {"storyline", "quest", "task", "action", "interaction"};
    return nouns[thing->kind];
}

Thing *thing_within(Thing *thing, ThingKind kind) {
    while (thing && thing->kind != kind) thing = thing->parent;
    return thing;
}

Thing *story_quest(const Story *story, const char *name) {
    Thing *thing = g_hash_table_lookup(story->paths, name);
    return thing && thing->kind == THING_QUEST ? thing : NULL;
}

Thing *story_child(const Story *story, const Thing *parent, const char *name) {
    if (!parent) return NULL;
    if (parent->kind == THING_STORYLINE) return story_quest(story, name);
    g_autofree char *path = g_strconcat(parent->path, ".", name, NULL);
    Thing *thing = g_hash_table_lookup(story->paths, path);
    return thing && thing->parent == parent ? thing : NULL;
}

Thing *story_find(const Story *story, Thing *scope, const char *name) {
    Thing *found = story_child(story, thing_within(scope, THING_TASK), name);
    if (!found) found = story_child(story, thing_within(scope, THING_QUEST), name);
    return found ? found : story_quest(story, name);
}

const char *story_nearest(const Story *story, Thing *scope, const char *name) {
    Spelling spelling = spelling_of(name);
    const Thing *task = thing_within(scope, THING_TASK), *quest = thing_within(scope, THING_QUEST);
    for (guint i = 0; i < story->things->len; i++) {
        const Thing *thing = story->things->pdata[i];
        if (thing->kind == THING_QUEST ||
            (thing->parent && (thing->parent == task || thing->parent == quest)))
            spelling_offer(&spelling, thing->name);
    }
    return spelling.best;
}

/* Forms */

const Form *story_symbol(Story *story, const char *name, Place place) {
    Form *symbol = ARENA_NEW(story->arena, Form);
    *symbol = (Form){FORM_SYMBOL, place, name, (int)strlen(name), .text = name};
    return symbol;
}

static Form **copy_to(Story *story, Form **tail, const Form *item) {
    *tail = ARENA_NEW(story->arena, Form);
    **tail = *item;
    (*tail)->next = NULL;
    return &(*tail)->next;
}

void story_append(Story *story, const Form *list, const Form *item) {
    Form *grown = (Form *)list, **tail = &grown->items;
    while (*tail) tail = &(*tail)->next;
    copy_to(story, tail, item);
    grown->item_count++;
}

const Form *story_list(Story *story, Place place, ...) {
    Form *list = ARENA_NEW(story->arena, Form);
    *list = (Form){FORM_LIST, place, "", 0, .text = ""};
    va_list items;
    va_start(items, place);
    for (const Form *item = va_arg(items, const Form *); item; item = va_arg(items, const Form *))
        story_append(story, list, item);
    va_end(items);
    return list;
}

const Form *body_option(const Form *body, const char *keyword) {
    for (; body && body->next; body = body->next) {
        if (form_is_keyword(body, keyword)) return body->next;
        if (body->kind == FORM_KEYWORD) body = body->next;
    }
    return NULL;
}

const Form *body_content(const Form *body) {
    while (body && body->kind == FORM_KEYWORD) body = body->next ? body->next->next : NULL;
    return body;
}

const Form *body_forms(Story *story, const Form *body, Place place) {
    Form *forms = (Form *)story_list(story, place, story_symbol(story, "progn", place), NULL);
    Form **tail = &forms->items->next;
    for (body = body_content(body); body; body = body_content(body->next)) {
        if (body->kind == FORM_STRING) continue;
        tail = copy_to(story, tail, body);
        forms->item_count++;
    }
    return forms;
}

const Form *body_text(const Form *body) {
    const Form *text = NULL;
    for (body = body_content(body); body; body = body_content(body->next))
        if (body->kind == FORM_STRING) text = body;
    return text;
}

/* Options */

static void check_keywords(Story *story, const Thing *thing, const Form *body) {
    static const char *const known[] = {"on-activate",
                                        "on-complete",
                                        "on-deactivate",
                                        "variables",
                                        "condition",
                                        "invariant",
                                        "dialogue",
                                        "source",
                                        "interactable",
                                        "repeatable",
                                        "auto-trigger",
                                        "title",
                                        "description",
                                        "author",
                                        "marker",
                                        "visible",
                                        "class",
                                        "activate",
                                        "eval",
                                        "experience-reward",
                                        "progress-fun",
                                        "full-progress",
                                        NULL};
    for (; body; body = body->next) {
        if (body->kind != FORM_KEYWORD) continue;
        if (!body->next) {
            diagnose_error(story->diagnostics, body->place, ":%s needs a value", body->text);
            return;
        }
        if (!g_strv_contains(known, body->text)) {
            diagnose_warning(story->diagnostics, body->place,
                             "%s \"%s\" has an unknown option :%s, which is ignored",
                             thing_noun(thing), thing->name, body->text);
            diagnose_suggest(story->diagnostics, spelling_nearest(body->text, known));
        }
        body = body->next;
    }
}

/* Leaves `field` as it is if the option is absent. */
static void take_option(const Form *body, const char *keyword, const Form **field) {
    const Form *value = body_option(body, keyword);
    if (value) *field = form_is_symbol(form_unquoted(value), "nil") ? NULL : value;
}

static void take_flag(const Form *body, const char *keyword, bool *flag) {
    const Form *value = body_option(body, keyword);
    if (value) *flag = !form_is_symbol(value, "nil");
}

static void check_variables(Story *story, Thing *thing) {
    thing->variables = form_unquoted(thing->variables);
    const Form *wrong = thing->variables && !thing->variables->items ? thing->variables : NULL;
    for (const Form *item = form_item(thing->variables, 0); item && !wrong; item = item->next)
        if ((item->items ? item->items : item)->kind != FORM_SYMBOL || item->item_count > 2)
            wrong = item;
    if (!wrong) return;
    diagnose_error(story->diagnostics, wrong->place,
                   ":variables takes a list in which each is a name or (name value)");
    thing->variables = NULL;
}

static void read_interaction(Story *story, Thing *thing, const Form *body) {
    const Form *npc = NULL;
    take_option(body, "interactable", &npc);
    if (npc) thing->npc = form_printed(form_unquoted(npc), story->arena);
    take_flag(body, "repeatable", &thing->is_repeatable);
    take_flag(body, "auto-trigger", &thing->is_automatic);
    take_option(body, "source", &thing->source);
    thing->text = body_text(body);
    take_option(body, "dialogue", &thing->text);
    if (thing->text && thing->text->kind != FORM_STRING) {
        diagnose_error(story->diagnostics, thing->text->place, ":dialogue takes a string");
        thing->text = NULL;
    }
}

void story_read_options(Story *story, Thing *thing, const Form *body) {
    check_keywords(story, thing, body);
    take_option(body, "title", &thing->title);
    if (thing->kind == THING_INTERACTION) {
        read_interaction(story, thing, body);
    } else if (thing->kind == THING_ACTION) {
        thing->body = body_forms(story, body, thing->place);
        take_option(body, "on-activate", &thing->body);
    } else {
        take_option(body, "variables", &thing->variables);
        check_variables(story, thing);
        take_option(body, "on-activate", &thing->on_activate);
    }
    if (thing->kind != THING_TASK) return;
    take_option(body, "on-complete", &thing->on_complete);
    take_option(body, "condition", &thing->condition);
    thing->invariant = body_option(body, "invariant");
}

/* Definitions */

static Thing *new_thing(Story *story, Thing *parent, ThingKind kind, const char *name,
                        const char *path, Place place) {
    if (story->things->len == LIMIT_QUEST_PARTS) {
        if (!story->is_full)
            diagnose_error(story->diagnostics, place,
                           "there are more than %d storylines, quests, tasks and triggers",
                           LIMIT_QUEST_PARTS);
        story->is_full = true;
        return NULL;
    }
    Thing *thing = ARENA_NEW(story->arena, Thing);
    *thing = (Thing){kind, (int)story->things->len, name, path, place, .parent = parent};
    g_ptr_array_add(story->things, thing);
    if (!parent) return thing;
    *(parent->last_child ? &parent->last_child->next : &parent->children) = thing;
    parent->last_child = thing;
    g_hash_table_insert(story->paths, (gpointer)path, thing);
    return thing;
}

Thing *story_define(Story *story, Thing *parent, ThingKind kind, const char *name, Place place) {
    const char *path =
        kind == THING_QUEST ? name : arena_printf(story->arena, "%s.%s", parent->path, name);
    Thing *old = g_hash_table_lookup(story->paths, path);
    if (!old) return new_thing(story, parent, kind, name, path, place);
    if (old->parent != parent || old->kind != kind) {
        diagnose_error(story->diagnostics, place, "the name \"%s\" is taken by another %s", name,
                       thing_noun(old));
        return NULL;
    }
    /* As in Lisp, which lets a running game be edited. */
    diagnose_warning(story->diagnostics, place,
                     "%s \"%s\" is defined again, and this definition replaces the first",
                     thing_noun(old), name);
    *old = (Thing){kind,          old->index,      name,
                   path,          place,           parent,
                   old->children, old->last_child, .next = old->next};
    return old;
}

static bool is_name(const Form *form) { return form && form->kind == FORM_SYMBOL; }

static void read_body(Story *story, Thing *thing, const Form *body);

/* (quest ...), (task ...), (:interaction name ...) or (:action name ...) */
static void read_child(Story *story, Thing *parent, const Form *form) {
    static const char *const expected[] = {"a quest: (name ...)", "a task: (name ...)",
                                           "(:interaction name ...) or (:action name ...)"};
    const Form *name = form->items;
    ThingKind kind = parent->kind + 1;
    if (parent->kind == THING_TASK) {
        bool talks = form_is_keyword(name, "interaction");
        kind = talks ? THING_INTERACTION : THING_ACTION;
        name = talks || form_is_keyword(name, "action") ? name->next : NULL;
    }
    if (!is_name(name)) {
        diagnose_error(story->diagnostics, form->place, "expected %s", expected[parent->kind]);
        return;
    }
    read_body(story, story_define(story, parent, kind, name->text, name->place), name->next);
}

static void read_body(Story *story, Thing *thing, const Form *body) {
    if (!thing) return;
    story_read_options(story, thing, body);
    if (thing->kind > THING_TASK) return;
    for (body = body_content(body); body; body = body_content(body->next))
        read_child(story, thing, body);
}

static Thing *find_storyline(const Story *story, const char *name) {
    for (guint i = 0; i < story->things->len; i++) {
        Thing *thing = story->things->pdata[i];
        if (thing->kind == THING_STORYLINE && g_str_equal(thing->name, name)) return thing;
    }
    return NULL;
}

static Thing *add_storyline(Story *story, const Form *name) {
    return new_thing(story, NULL, THING_STORYLINE, name->text, name->text, name->place);
}

/* What holds the thing named by (storyline quest task trigger), or by a start of that list. */
static Thing *find_parent(Story *story, const Form *names) {
    const Form *name = names->items;
    Thing *parent = find_storyline(story, name->text);
    if (!parent) {
        diagnose_warning(story->diagnostics, name->place,
                         "no file defines the storyline \"%s\", so it has no variables and starts "
                         "no quest",
                         name->text);
        parent = add_storyline(story, name);
    }
    for (name = name->next; parent && name->next; name = name->next) {
        Thing *child = story_child(story, parent, name->text);
        if (!child) {
            diagnose_error(story->diagnostics, name->place, "no %s named \"%s\"",
                           parent->kind == THING_STORYLINE ? "quest" : "task", name->text);
            diagnose_suggest(story->diagnostics, story_nearest(story, parent, name->text));
            return NULL;
        }
        parent = child;
    }
    return parent;
}

typedef struct {
    const char *head;
    ThingKind kind;
    int names;
    const char *shape;
} Definer;

enum { MOST_NAMES = 4 };

static const Definer DEFINERS[] = {
    {"define-storyline", THING_STORYLINE, 1, "NAME"},
    {"define-quest", THING_QUEST, 2, "(STORYLINE NAME)"},
    {"define-sequence-quest", THING_QUEST, 2, "(STORYLINE NAME)"},
    {"define-task", THING_TASK, 3, "(STORYLINE QUEST NAME)"},
    {"define-action", THING_ACTION, MOST_NAMES, "(STORYLINE QUEST TASK NAME)"},
    {"define-interaction", THING_INTERACTION, MOST_NAMES, "(STORYLINE QUEST TASK NAME)"},
};

static const Definer *definer_of(const Form *form) {
    for (size_t i = 0; i < G_N_ELEMENTS(DEFINERS); i++)
        if (g_str_equal(form_head(form), DEFINERS[i].head)) return &DEFINERS[i];
    return NULL;
}

static void read_definition(Story *story, const Definer *definer, const Form *form) {
    const Form *names = form_item(form, 1);
    bool fits = definer->names == 1 ? is_name(names) : names && names->item_count == definer->names;
    for (const Form *name = form_item(names, 0); name; name = name->next) fits &= is_name(name);
    if (!fits) {
        diagnose_error(story->diagnostics, form->place, "expected (%s %s ...)", definer->head,
                       definer->shape);
        return;
    }
    if (definer->kind == THING_STORYLINE) {
        Thing *storyline = find_storyline(story, names->text);
        read_body(story, storyline ? storyline : add_storyline(story, names), names->next);
        return;
    }
    Thing *parent = find_parent(story, names);
    if (!parent) return;
    const Form *name = form_item(names, definer->names - 1);
    Thing *thing = story_define(story, parent, definer->kind, name->text, name->place);
    if (thing && g_str_equal(definer->head, "define-sequence-quest"))
        story_read_steps(story, thing, names->next);
    else
        read_body(story, thing, names->next);
}

static void note_quest_names(Story *story, const Form *form) {
    ThingKind kind = definer_of(form)->kind;
    const Form *name = form_item(form_item(form, 1), 1);
    if (kind == THING_QUEST && name) g_hash_table_add(story->quest_names, (gpointer)name->text);
    if (kind != THING_STORYLINE) return;
    for (const Form *quest = body_content(form_item(form, 2)); quest;
         quest = body_content(quest->next))
        if (quest->items) g_hash_table_add(story->quest_names, (gpointer)quest->items->text);
}

static void read_other(Story *story, const Form *form) {
    const char *head = form_head(form);
    if (g_str_equal(head, "define-default-interactions")) {
        g_ptr_array_add(story->defaults, (gpointer)form);
    } else if (!g_str_equal(head, "in-package")) {
        diagnose_warning(story->diagnostics, form->place,
                         "this %s%sform is no quest definition, and is skipped", head,
                         *head ? " " : "");
        Spelling spelling = spelling_of(head);
        for (size_t i = 0; i < G_N_ELEMENTS(DEFINERS); i++)
            spelling_offer(&spelling, DEFINERS[i].head);
        diagnose_suggest(story->diagnostics, spelling.best);
    }
}

bool story_claims(const char *head) {
    return g_regex_match_simple("^[^;\\r\\n]*\\(\\s*([\\w.-]+::?)?define-(storyline|quest|"
                                "sequence-quest|default-interactions|(task|action|interaction)"
                                "(?=\\s*\\())[\\s(]",
                                head, G_REGEX_CASELESS | G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

static bool is_lisp(const Ast *ast, int32_t file) {
    return text_ends_in(sources_at(ast->sources, file)->name, ".lisp");
}

Story *story_read(Ast *ast) {
    int first = 0;
    while (first < ast->file_count && !is_lisp(ast, ast->files[first])) first++;
    if (first == ast->file_count) return NULL;

    Diagnostics *diagnostics = ast->diagnostics;
    Story *story = ARENA_NEW(ast->arena, Story);
    *story = (Story){ast->arena,
                     diagnostics,
                     g_ptr_array_new(),
                     g_hash_table_new(g_str_hash, g_str_equal),
                     .defaults = g_ptr_array_new(),
                     .quest_names = g_hash_table_new(g_str_hash, g_str_equal)};
    g_autoptr(GPtrArray) forms = g_ptr_array_new();
    for (int i = first; i < ast->file_count; i++) {
        if (!is_lisp(ast, ast->files[i])) continue;
        Form *form = lisp_read_file(ast->sources, ast->files[i], ast->arena, diagnostics);
        for (; form; form = form->next)
            if (definer_of(form))
                g_ptr_array_add(forms, form);
            else
                read_other(story, form);
    }
    for (guint i = 0; i < forms->len; i++) note_quest_names(story, forms->pdata[i]);
    /* Outermost first, so that the order of the files does not matter. */
    for (int names = 1; names <= MOST_NAMES; names++)
        for (guint i = 0; i < forms->len; i++) {
            const Definer *definer = definer_of(forms->pdata[i]);
            if (story->is_full || diagnostics_hopeless(diagnostics)) break;
            if (definer->names == names) read_definition(story, definer, forms->pdata[i]);
        }
    return story;
}

void story_free(Story *story) {
    if (!story) return;
    g_ptr_array_unref(story->things);
    g_hash_table_unref(story->paths);
    g_ptr_array_unref(story->defaults);
    g_hash_table_unref(story->quest_names);
}
