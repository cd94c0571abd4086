/* Runs gnuplot, and keeps users' text from becoming its commands. */
#pragma once

#include <glib.h>

typedef struct {
    char *name;        /* fit to be a file's, without an ending */
    int width, height; /* in pixels */
    GString *script;   /* all but the terminal and output. Data is numeric, in data blocks. */
    char *title;       /* owned; NULL, or what it shows, for those who cannot see it */
} Picture;

Picture *picture_new(const char *name, int width, int height);
void picture_free(Picture *picture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Picture, picture_free)

/* Adds commands of our own. Users' text must go through picture_text or picture_tic. */
void picture_add(Picture *picture, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Adds a quoted string, cut to `width` characters. */
void picture_text(Picture *picture, const char *text, int width);
/* The same for a tic's label, which gnuplot reads as a format. */
void picture_tic(Picture *picture, const char *text, int width);

typedef enum { IMAGE_PNG, IMAGE_SVG } ImageFormat;

/* The image's bytes; an SVG is text. Fails with FAILURE_SYSTEM. */
GString *picture_draw(const Picture *picture, ImageFormat format, GError **error);
