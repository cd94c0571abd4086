/* Tells the pages, pictures, JUnit reports and choosers that sagasim wrote from anyone else's, so
 * that only its own are replaced. Each bears a mark. Those of version 0.1.0 that have none are told
 * by the exact form in which it wrote them. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum { WORK_PAGE, WORK_JUNIT, WORK_SVG, WORK_PNG, WORK_CHOOSER } WorkKind;

#define PAGE_MARK "<footer>Made by sagasim "
/* The first line of a chooser file. */
#define CHOOSER_MARK "# Made by sagasim"
/* For SVG and JUnit. */
#define XML_MARK "<!-- Made by sagasim -->"

/* Puts the mark into an image that gnuplot has drawn. */
void authorship_mark_image(GString *image, WorkKind kind);

/* The same as below for a picture, whose kind its name's ending gives. True of any other name. */
bool authorship_may_replace_picture(const char *path, GError **error);
/* True if there is no file at the path, an empty one, or sagasim's own work of that kind. */
bool authorship_may_replace(const char *path, WorkKind kind, GError **error);
/* Claims the path for a chooser file, before any game is played. Its name must be one that
 * --chooser would read, and not a manifest's. */
bool authorship_claim_chooser(const char *path, GError **error);
