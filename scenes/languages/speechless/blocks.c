/* Parses the block structure of Speechless a line at a time, as Markdown parsers do. Each open
 * block takes its prefix off the line. The first that cannot is closed with all inside it, and
 * the rest of the line starts new blocks. */
#include "scenes/languages/speechless/document.h"

#include "model/limits.h"
#include "model/util/path.h"

#include <string.h>

typedef struct {
    Block *block; /* NULL for the text itself; for a conditional, its latest branch */
    Block **tail;
} Container;

typedef struct {
    BlockReader *reader;
    Arena *arena;
    Diagnostics *diagnostics;
    Container open[LIMIT_NESTING + 1];
    int depth;
    int floor;       /* containers up to here are outside the file being included */
    GArray *spliced; /* the files that are being read, outermost first */
    int includes;
    const char *at, *counted; /* within the line; `place` is that of `counted` */
    Place place;
} Parser;

static Place here(Parser *p) {
    p->place.column += (int32_t)g_utf8_strlen(p->counted, p->at - p->counted);
    p->counted = p->at;
    return p->place;
}

static bool is_space(char letter) { return letter == ' ' || letter == '\t'; }
static bool is_blank(const char *text) { return !text[strspn(text, " \t")]; }
static void skip_spaces(Parser *p) { p->at += strspn(p->at, " \t"); }

/* A mark and the space after it. */
static bool take_mark(Parser *p, char mark) {
    if (p->at[0] != mark || !is_space(p->at[1])) return false;
    p->at += 2;
    return true;
}

/* Any number of a mark, and the space after them. */
static bool take_marks(Parser *p, char mark) {
    const char *end = p->at;
    while (*end == mark) end++;
    if (end == p->at || !(is_space(*end) || (mark == ';' && !*end))) return false;
    p->at = end;
    return true;
}

static Block *add_block(Parser *p, BlockKind kind, Place place) {
    Container *container = &p->open[p->depth];
    Block *block = *container->tail = ARENA_NEW(p->arena, Block);
    *block = (Block){.kind = kind, .place = place};
    container->tail = &block->next;
    return block;
}

static Block *open_block(Parser *p, BlockKind kind, Place place) {
    if (p->depth == LIMIT_NESTING) {
        diagnose_error(p->diagnostics, place, "blocks can be nested at most %d deep",
                       LIMIT_NESTING);
        return NULL;
    }
    Block *block = add_block(p, kind, place);
    p->open[++p->depth] = (Container){block, &block->body};
    return block;
}

static const char *rest_of_line(Parser *p) {
    skip_spaces(p);
    return g_strchomp(arena_strdup(p->arena, p->at));
}

static void read_named(Parser *p, BlockKind kind, Place place) {
    const char *name = rest_of_line(p);
    if (*name)
        add_block(p, kind, place)->name = name;
    else
        diagnose_error(p->diagnostics, place, "a name is missing here");
}

static bool has_form(Parser *p) {
    skip_spaces(p);
    return *p->at && *p->at != ';';
}

static Form *read_form(Parser *p) {
    return lisp_read_inline(p->at, here(p), &p->at, p->arena, p->diagnostics);
}

static Form *read_test(Parser *p) {
    Form *test = read_form(p);
    if (test && has_form(p)) {
        diagnose_warning(p->diagnostics, here(p), "a test is one Lisp form, so this is ignored");
        diagnose_hint(p->diagnostics, "what the test guards goes on the lines below, after a |");
    }
    return test;
}

/* The forms on the rest of the line, as the items of a list. */
static Form read_forms(Parser *p) {
    Form list = {.kind = FORM_LIST, .text = ""};
    for (Form **tail = &list.items; has_form(p); tail = &(*tail)->next, list.item_count++) {
        *tail = read_form(p);
        if (!*tail) return (Form){0};
    }
    return list;
}

/* `! setf a b` is `(setf a b)` without the brackets. */
static Form *read_bare_call(Parser *p) {
    const char *start = p->at;
    Place place = here(p);
    Form list = read_forms(p);
    if (!list.items) return NULL;
    Form *call = ARENA_NEW(p->arena, Form);
    *call = list;
    call->place = place;
    call->source = start;
    call->source_length = (int)(p->at - start);
    return call;
}

static void read_text(Parser *p, const char *text, Place place);

static int32_t find_beside(const Parser *p, int32_t file, const char *name) {
    const Sources *sources = p->reader->sources;
    g_autofree char *folder = path_folder(sources_at(sources, file)->name);
    g_autofree char *base = path_join("/game", folder);
    g_autofree char *path = path_in_tree(base, name);
    return g_str_has_prefix(path, "/game/") ? sources_find(sources, path + strlen("/game/")) : -1;
}

static void read_include(Parser *p, Place place) {
    const char *name = rest_of_line(p);
    int32_t file = find_beside(p, place.file, name);
    bool circular = false;
    for (guint i = 0; i < p->spliced->len; i++)
        circular |= g_array_index(p->spliced, int32_t, i) == file;
    if (file < 0) {
        diagnose_error(p->diagnostics, place, "no file named \"%s\" to include", name);
        diagnose_hint(p->diagnostics, "it must be a .spess file in the game's folder");
    } else if (circular) {
        diagnose_error(p->diagnostics, place, "\"%s\" includes itself", name);
    } else if (++p->includes > LIMIT_NESTING) {
        diagnose_error(p->diagnostics, place, "a file can include others at most %d times",
                       LIMIT_NESTING);
    } else {
        int floor = p->floor;
        p->floor = p->depth;
        p->reader->included[file] = true;
        read_text(p, sources_at(p->reader->sources, file)->text, (Place){file, 1, 1});
        p->depth = p->floor;
        p->floor = floor;
    }
}

static void read_instruction(Parser *p, Place place) {
    static const char *const idle[] = {"speed",  "camera",  "move", "info", "set",
                                       "enable", "disable", "raw",  NULL};
    skip_spaces(p);
    size_t length = strcspn(p->at, " \t(");
    g_autofree char *word = g_ascii_strdown(p->at, (gssize)length);
    if (g_str_equal(word, "setf")) {
        add_block(p, BLOCK_EVAL, place)->forms = read_bare_call(p);
        return;
    }
    p->at += length;
    if (g_str_equal(word, "eval")) {
        add_block(p, BLOCK_EVAL, place)->forms = read_forms(p).items;
    } else if (g_str_equal(word, "label")) {
        read_named(p, BLOCK_LABEL, place);
    } else if (g_str_equal(word, "go")) {
        read_named(p, BLOCK_JUMP, place);
    } else if (g_str_equal(word, "include")) {
        read_include(p, place);
    } else if (g_str_equal(word, "error")) {
        diagnose_error(p->diagnostics, place, "%s", rest_of_line(p));
    } else if (g_str_equal(word, "warning")) {
        diagnose_warning(p->diagnostics, place, "%s", rest_of_line(p));
        add_block(p, BLOCK_NOTHING, place);
    } else if (g_strv_contains(idle, word)) {
        add_block(p, BLOCK_NOTHING, place);
    } else {
        diagnose_error(p->diagnostics, place, "no instruction named \"%s\"", word);
        diagnose_hint(p->diagnostics, "the usual ones are eval, setf, label and go");
    }
}

static void read_plain(Parser *p, Place place) {
    Block *line = add_block(p, BLOCK_LINE, place);
    line->indent = (int)strspn(p->at, " \t");
    line->name = p->at + line->indent;
    line->spans = spans_read(p->at, place, p->arena, p->diagnostics);
}

static void read_leaf(Parser *p, Place place) {
    if (is_blank(p->at) || take_marks(p, ';'))
        add_block(p, BLOCK_NOTHING, place);
    else if (take_mark(p, '~'))
        read_named(p, BLOCK_SPEAKER, place);
    else if (take_marks(p, '#'))
        read_named(p, BLOCK_SECTION, place);
    else if (take_mark(p, '>'))
        read_named(p, BLOCK_LABEL, place);
    else if (take_mark(p, '<'))
        read_named(p, BLOCK_JUMP, place);
    else if (take_mark(p, '!'))
        read_instruction(p, place);
    else
        read_plain(p, place);
}

static void start_blocks(Parser *p) {
    for (;;) {
        Place place = here(p);
        if (take_mark(p, '|')) {
            if (!open_block(p, BLOCK_SPEECH, place)) return;
        } else if (take_mark(p, '-')) {
            if (!open_block(p, BLOCK_OPTION, place)) return;
        } else if (take_mark(p, '?')) {
            Block *branch = open_block(p, BLOCK_CONDITION, place);
            if (branch) branch->forms = read_test(p);
            return;
        } else {
            read_leaf(p, place);
            return;
        }
    }
}

/* |? FORM */
static void start_branch(Parser *p, Container *conditional) {
    Block *branch = ARENA_NEW(p->arena, Block);
    *branch = (Block){.kind = BLOCK_CONDITION, .place = here(p)};
    p->at += 2;
    if (has_form(p)) branch->forms = read_test(p);
    conditional->block->otherwise = branch;
    *conditional = (Container){branch, &branch->body};
}

static bool take_prefix(Parser *p, const Block *container) {
    if (container->kind != BLOCK_OPTION) return take_mark(p, '|');
    size_t width = p->at[0] == '\t' ? 1 : p->at[0] == ' ' && is_space(p->at[1]) ? 2 : 0;
    p->at += width;
    return width > 0;
}

static void read_line(Parser *p) {
    for (int level = p->floor + 1; level <= p->depth; level++) {
        Container *container = &p->open[level];
        if (container->block->kind == BLOCK_CONDITION && g_str_has_prefix(p->at, "|?")) {
            p->depth = level;
            start_branch(p, container);
            return;
        }
        if (!take_prefix(p, container->block)) p->depth = level - 1;
    }
    start_blocks(p);
}

static bool is_continued(const char *line, size_t length) {
    size_t slashes = 0;
    while (slashes < length && line[length - 1 - slashes] == '\\') slashes++;
    return slashes % 2 == 1;
}

/* Pasted text has no-break spaces, and Japanese keyboards put a wide one after a mark. */
static void mend_spaces(GString *line) {
    static const char wide[] = "\u3000";
    g_string_replace(line, "\u00a0", " ", 0);
    for (size_t at = 0;; at++) {
        at += strspn(line->str + at, "|-?~#<>!; \t");
        if (!g_str_has_prefix(line->str + at, wide)) return;
        g_string_erase(line, (gssize)at, (gssize)strlen(wide) - 1);
        line->str[at] = '\t';
    }
}

static void read_text(Parser *p, const char *text, Place place) {
    g_autoptr(GString) line = g_string_new(NULL);
    g_array_append_val(p->spliced, place.file);
    while (*text && !diagnostics_hopeless(p->diagnostics)) {
        p->place = place;
        g_string_truncate(line, 0);
        for (bool more = true; more && *text; place.line++) {
            size_t length = strcspn(text, "\n");
            more = is_continued(text, length);
            g_string_append_len(line, text, (gssize)(length - more));
            text += length + (text[length] == '\n');
        }
        place.column = 1;
        mend_spaces(line);
        p->at = p->counted = arena_strdup(p->arena, line->str);
        read_line(p);
    }
    g_array_set_size(p->spliced, p->spliced->len - 1);
}

Block *blocks_read(BlockReader *reader, const char *text, Place place) {
    Block *first = NULL;
    g_autoptr(GArray) spliced = g_array_new(false, false, sizeof(int32_t));
    Parser parser = {.reader = reader,
                     .arena = reader->arena,
                     .diagnostics = reader->diagnostics,
                     .open = {{NULL, &first}},
                     .spliced = spliced};
    read_text(&parser, text, place);
    return first;
}
