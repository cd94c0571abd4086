/* Splits a Speechless text into sections, and keeps the one table of names that its sections and
 * labels share. */
#include "scenes/languages/speechless/translate.h"

#include "model/util/text.h"

#include <stdlib.h>
#include <string.h>

typedef struct Target {
    const char *key;
    const Block *block;
    Section *section;
    bool is_label;
    guint order;
} Target;

typedef struct {
    Ast *ast;
    bool strict;
    GArray *targets, *jumps; /* of Target */
} Outline;

static void note(Outline *outline, GArray *list, const Block *block, Section *section,
                 bool is_label) {
    Target target = {ast_name(outline->ast, block->name, block->place).key, block, section,
                     is_label, list->len};
    g_array_append_val(list, target);
}

static bool is_kind(const Block *block, BlockKind kind) { return block && block->kind == kind; }

static bool can_adopt(const Block *option) {
    return option->body && !option->body->next && option->next &&
           option->next->kind == BLOCK_SPEECH;
}

/* The lenient reading of options whose speech has lost its indentation, each of which would
 * otherwise be a menu of its own. */
static void adopt_speech(Ast *ast, Block *option) {
    if (!can_adopt(option) || !option->next->next || option->next->next->kind != BLOCK_OPTION)
        return;
    diagnose_warning(ast->diagnostics, option->next->place,
                     "this speech is not indented, but is taken to belong to the option above");
    diagnose_hint(ast->diagnostics,
                  "indent it by two spaces, or the game makes a menu of each option");
    for (; is_kind(option, BLOCK_OPTION); option = option->next) {
        if (!can_adopt(option)) continue;
        Block *speech = option->body->next = option->next;
        option->next = speech->next;
        speech->next = NULL;
    }
}

static void outline_blocks(Outline *outline, Block *block, Section *section) {
    for (const Block *before = NULL; block; before = block, block = block->next) {
        if (block->kind == BLOCK_OPTION && !is_kind(before, BLOCK_OPTION) && !outline->strict)
            adopt_speech(outline->ast, block);
        /* A header inside another block starts no scene, but can be jumped to. */
        if (block->kind == BLOCK_LABEL || block->kind == BLOCK_SECTION)
            note(outline, outline->targets, block, section, true);
        if (block->kind == BLOCK_JUMP) note(outline, outline->jumps, block, section, true);
        for (const Block *branch = block; branch; branch = branch->otherwise)
            outline_blocks(outline, branch->body, section);
    }
}

static Section *add_section(Ast *ast, Section *above, const Block *header) {
    Section *section = above->next = ARENA_NEW(ast->arena, Section);
    const char *key = ast_name(ast, header->name, header->place).key, *slash = strchr(key, '/');
    *section = (Section){.name = header->name,
                         .key = key,
                         .task = slash ? arena_strndup(ast->arena, key, (size_t)(slash - key))
                                       : above->task,
                         .place = header->place,
                         .blocks = header->next,
                         .document = above->document};
    return section;
}

static void split_sections(Outline *outline, Section *section) {
    for (;;) {
        Block **link = &section->blocks;
        while (*link && (*link)->kind != BLOCK_SECTION) link = &(*link)->next;
        const Block *header = *link;
        *link = NULL;
        outline_blocks(outline, section->blocks, section);
        if (!header) return;
        section = add_section(outline->ast, section, header);
        note(outline, outline->targets, header, section, false);
    }
}

static int by_key(const void *left, const void *right) {
    return strcmp(((const Target *)left)->key, ((const Target *)right)->key);
}

static int by_key_and_order(const void *left, const void *right) {
    int order = by_key(left, right);
    return order ? order : (int)((const Target *)left)->order - (int)((const Target *)right)->order;
}

/* Of two with one name, the later wins. */
static void keep_targets(Ast *ast, Document *document, GArray *targets) {
    g_array_sort(targets, by_key_and_order);
    document->targets = arena_alloc(ast->arena, (targets->len + 1) * sizeof(Target));
    for (guint i = 0; i < targets->len; i++) {
        const Target *target = &g_array_index(targets, Target, i);
        if (i + 1 == targets->len || by_key(target, target + 1) != 0) {
            document->targets[document->target_count++] = *target;
            continue;
        }
        if (!target->is_label) target->section->shadowed = true;
        diagnose_warning(ast->diagnostics, target->block->place,
                         "\"%s\" is named again on line %d, so nothing can lead here by that name",
                         target->block->name, target[1].block->place.line);
    }
}

static const Target *find_target(const Document *document, const char *name) {
    g_autofree char *key = text_fold(name);
    return bsearch(&(Target){.key = key}, document->targets, (size_t)document->target_count,
                   sizeof(Target), by_key);
}

static void follow_jump(Ast *ast, const Document *document, const Target *jump) {
    const Target *target = find_target(document, jump->key);
    if (target) {
        target->section->jumped_to |= !target->is_label && target->section != jump->section;
        return;
    }
    if (diagnostics_hopeless(ast->diagnostics)) return;
    diagnose_error(ast->diagnostics, jump->block->place,
                   "no label or section named \"%s\" in this file", jump->block->name);
    Spelling spelling = spelling_of(jump->block->name);
    for (int i = 0; i < document->target_count; i++)
        spelling_offer(&spelling, document->targets[i].block->name);
    diagnose_suggest(ast->diagnostics, spelling.best);
}

Document *document_new(Ast *ast, const char *stem, Block *blocks, bool strict, Place place) {
    g_autoptr(GArray) targets = g_array_new(false, false, sizeof(Target));
    g_autoptr(GArray) jumps = g_array_new(false, false, sizeof(Target));
    Document *document = ARENA_NEW(ast->arena, Document);
    Name name = ast_name(ast, stem, place);
    *document =
        (Document){.stem = name.text, .key = name.key, .sections = ARENA_NEW(ast->arena, Section)};
    *document->sections =
        (Section){.key = "", .place = place, .blocks = blocks, .document = document};
    split_sections(&(Outline){ast, strict, targets, jumps}, document->sections);
    keep_targets(ast, document, targets);
    for (guint i = 0; i < jumps->len; i++)
        follow_jump(ast, document, &g_array_index(jumps, Target, i));
    return document;
}

Document *spess_parse(Spess *s, const char *stem, const char *text, Place place) {
    Ast *ast = s->ast;
    g_autofree bool *included = g_new0(bool, (gsize)sources_count(ast->sources));
    BlockReader reader = {ast->sources, ast->arena, ast->diagnostics, included};
    return document_new(ast, stem, blocks_read(&reader, text, place), s->strict, place);
}

Document *spess_document(const Spess *s, const char *stem) {
    g_autofree char *key = text_fold(stem);
    return g_hash_table_lookup(s->documents_by_key, key);
}

Section *document_target(const Document *document, const char *name, const Block **label) {
    const Target *target = find_target(document, name);
    *label = target && target->is_label ? target->block : NULL;
    return target ? target->section : NULL;
}

Section *document_section(const Document *document, const char *name) {
    if (!name) return document->sections;
    const Block *label = NULL;
    Section *section = document_target(document, name, &label);
    return label ? NULL : section;
}

bool section_is_empty(const Section *section) {
    const Block *block = section->blocks;
    while (is_kind(block, BLOCK_NOTHING) || is_kind(block, BLOCK_SPEAKER)) block = block->next;
    return !block;
}
