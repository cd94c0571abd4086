/* The pictures of a page, which wait until all are known so that gnuplot runs only once. */
#pragma once

#include "analysis/report/gnuplot.h"

typedef struct Gallery Gallery;

Gallery *gallery_new(void);
void gallery_free(Gallery *gallery);

/* The picture is copied. It belongs at the present end of `body`, as an image's address between
 * the markup `before` and `after`. */
void gallery_add(Gallery *gallery, const Picture *picture, const GString *body, const char *before,
                 const char *after);

/* Each of these draws the pictures, if that has not been tried. */

/* NULL, or why they could not be drawn. */
const char *gallery_chart_error(Gallery *gallery);
/* A copy of `body` with the pictures in place. If there was trouble, it has the markup `excuse` in
 * place of the first, and none of the others. */
GString *gallery_fill(Gallery *gallery, const GString *body, const char *excuse);
