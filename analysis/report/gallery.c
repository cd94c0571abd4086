/* Notes where in a page each picture belongs, draws them together, and embeds them as SVG images.
 * As an image, an SVG can run nothing, and its ids cannot clash with another's. */
#include "analysis/report/gallery.h"

#include "analysis/report/plots.h"

typedef struct {
    gsize offset; /* in the body */
    char *before, *after;
} Slot;

struct Gallery {
    GPtrArray *pictures;
    GArray *slots;     /* along the pictures */
    GPtrArray *images; /* likewise, or NULL until they are drawn */
    GError *error;
};

static void slot_clear(gpointer slot) {
    g_free(((Slot *)slot)->before);
    g_free(((Slot *)slot)->after);
}

Gallery *gallery_new(void) {
    Gallery *gallery = g_new0(Gallery, 1);
    gallery->pictures = plots_new();
    gallery->slots = g_array_new(FALSE, FALSE, sizeof(Slot));
    g_array_set_clear_func(gallery->slots, slot_clear);
    return gallery;
}

void gallery_free(Gallery *gallery) {
    g_ptr_array_unref(gallery->pictures);
    g_array_unref(gallery->slots);
    g_clear_pointer(&gallery->images, g_ptr_array_unref);
    g_clear_error(&gallery->error);
    g_free(gallery);
}

void gallery_add(Gallery *gallery, const Picture *picture, const GString *body, const char *before,
                 const char *after) {
    Slot slot = {body->len, g_strdup(before), g_strdup(after)};
    g_array_append_val(gallery->slots, slot);
    g_ptr_array_add(gallery->pictures, picture_copy(picture));
    g_clear_pointer(&gallery->images, g_ptr_array_unref);
}

const char *gallery_chart_error(Gallery *gallery) {
    if (!gallery->images && !gallery->error)
        gallery->images = pictures_draw(gallery->pictures, IMAGE_SVG, &gallery->error);
    return gallery->error ? gallery->error->message : NULL;
}

GString *gallery_fill(Gallery *gallery, const GString *body, const char *excuse) {
    GString *html = g_string_new(NULL);
    gsize copied = 0;
    for (guint i = 0; i < gallery->slots->len; i++) {
        const Slot *slot = &g_array_index(gallery->slots, Slot, i);
        g_string_append_len(html, body->str + copied, (gssize)(slot->offset - copied));
        copied = slot->offset;
        if (gallery_chart_error(gallery)) {
            g_string_append(html, excuse);
            break;
        }
        const GString *image = gallery->images->pdata[i];
        g_autofree char *data = g_base64_encode((const guchar *)image->str, image->len);
        g_string_append_printf(html, "%sdata:image/svg+xml;base64,%s%s", slot->before, data,
                               slot->after);
    }
    return g_string_append(html, body->str + copied);
}
