/* Runs gnuplot, and keeps users' text from becoming its commands. */
#pragma once

#include <glib.h>

typedef struct {
    char *name;         /* fit to be a file's, without an ending */
    int width, height;  /* in pixels */
    GString *script;    /* all but the terminal and output. Data is numeric, in data blocks. */
    char *title;        /* owned; NULL, or what it shows, for those who cannot see it */
    double left, right; /* the ends of the level axis, where picture_span has set them */
} Picture;

Picture *picture_new(const char *name, int width, int height);
Picture *picture_copy(const Picture *picture);
void picture_free(Picture *picture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Picture, picture_free)

/* Adds commands of our own. Users' text must go through picture_text or picture_tic. */
void picture_add(Picture *picture, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Adds a quoted string, cut to `width` characters. */
void picture_text(Picture *picture, const char *text, int width);
/* The same for a tic's label, which gnuplot reads as a format. */
void picture_tic(Picture *picture, const char *text, int width);
/* Sets the ends of the level axis, and keeps them. */
void picture_span(Picture *picture, double left, double right);
/* Puts commands of our own just before the script's last `plot`, where they overrule the rest. */
void picture_amend(Picture *picture, const char *format, ...) G_GNUC_PRINTF(2, 3);

typedef enum { IMAGE_PNG, IMAGE_SVG } ImageFormat;

/* Draws an array of Picture in one run of gnuplot. The result owns a GString of each image's bytes;
 * an SVG is text. Fails with FAILURE_SYSTEM. */
GPtrArray *pictures_draw(const GPtrArray *pictures, ImageFormat format, GError **error);
