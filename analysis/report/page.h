/* One self-contained HTML page, built from the top down. Every string that is passed in stays
 * text: none is read as markup. Its style and script are the files in browser/. */
#pragma once

#include "analysis/report/gnuplot.h"
#include "analysis/show/table.h"

typedef struct Page Page;

/* `kind` is a few words above the title, such as "Report". */
Page *page_new(const char *kind, const char *title);
void page_free(Page *page);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Page, page_free)

/* Under the title, whenever it is called: "Chooser", "random". */
void page_fact(Page *page, const char *name, const char *value);

/* Gathers the sections that follow under one heading. A part with no section is left out. Both
 * strings are borrowed. */
void page_part(Page *page, const char *heading, const char *about);
/* Opens a section, which gets a link at the top. `id` is a word of our own. */
void page_section(Page *page, const char *id, const char *heading);
void page_paragraph(Page *page, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Tiles, cards and pictures are laid side by side with the neighbours of their kind. */

/* A large figure over a few words. */
void page_tile(Page *page, const char *figure, const char *caption);

typedef enum { TONE_NOTE, TONE_GOOD, TONE_WARNING, TONE_BAD } Tone;
void page_card(Page *page, Tone tone, const char *title, const char *text);

/* Any text but `name` may be NULL or empty. */
typedef struct {
    const char *name, *text;
    const char *scene; /* makes a link of `name` if they are the same, and otherwise follows it */
    const char *file;
    int line; /* or 0 */
    const char *command;
    const char *folded;       /* lines of text, such as a transcript, that open on request */
    const char *folded_title; /* what they are; by default "Transcript" */
} PageItem;

/* A line in the card just opened. Long lists fold away. */
void page_item(Page *page, const PageItem *item);
/* The same in short, with a place that is already in words: "ford.ink:12". */
void page_card_item(Page *page, const char *name, const char *text, const char *place,
                    const char *command);

/* `description` stands for the picture where it cannot be seen. If gnuplot is missing or fails, the
 * page says so instead, once, and so does page_chart_error. */
void page_picture(Page *page, const Picture *picture, const char *description);
/* A titled picture with figures to read off it (chart.h). It takes over `readings`. */
void page_chart(Page *page, const Picture *picture, json_t *readings);
/* NULL, or why pictures were left out. All are drawn together, here or when the page is written. */
const char *page_chart_error(const Page *page);

typedef enum {
    SHOWN_PLAIN,    /* as its type suggests */
    SHOWN_PROSE,    /* text that may be long */
    SHOWN_SCENE,    /* a scene's name */
    SHOWN_INTERVAL, /* with the columns KEY_low and KEY_high; a share also gets a bar */
    SHOWN_PLACE,    /* for the key "file": with the column "line" */
} Shown;

typedef struct {
    const char *key; /* of one of the table's columns */
    const char *heading;
    Shown shown;
} PageColumn;

/* Sortable and filterable, starting in the table's order, and drawn a few rows at a time. The
 * columns end at one with no key. `name` says what the rows are: "scenes". A narrow window shows
 * the main figure, which is the first interval or else the first number, beside the row's name; the
 * other columns go beneath. */
void page_table(Page *page, const char *name, const Table *table, const PageColumn *columns);

/* Says what the page has a view of: for the kind "scene" an array of scenes' names, and for
 * "script" one of files. Mentions of those become links, and all others stay text. It takes over
 * the reference to `names`. */
void page_views(Page *page, const char *kind, json_t *names);

/* Data for the page's script, which reads it with pageData(name). `name` is a word of our own. It
 * takes over the reference to `json`. */
void page_data(Page *page, const char *name, json_t *json);
/* An empty element of that class, for the page's script to fill. */
void page_box(Page *page, const char *class_name);

/* Fails with FAILURE_INPUT unless `path` is new, empty or HTML. Claims it, before long work. */
bool page_may_write(const char *path, GError **error);
/* Whole or not at all, and only where page_may_write allows. */
bool page_write(const Page *page, const char *path, GError **error);
