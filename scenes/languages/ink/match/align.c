/* Aligns two sequences of tokens by patience diff. Tokens that occur exactly once on each side
 * are anchors (pins), of which the longest increasing subsequence is kept. The short stretches
 * between them are matched by longest common subsequence. */
#include "scenes/languages/ink/match/align.h"

enum {
    MOST_CELLS = 1 << 16, /* in a table of subsequences, so that time stays near linear */
    MOST_PINNINGS = 8,    /* one within another; after that a stretch is halved */
};

typedef struct {
    int32_t from, to;
} IndexRange;

typedef struct {
    int32_t ours, theirs; /* how many each stretch has of a word */
    int32_t at;           /* where theirs has it */
} Uses;

typedef struct {
    int32_t *ours, *theirs; /* words by number */
    int32_t *matches;
    Uses *uses; /* by word; zero between uses */
} Aligner;

typedef struct {
    int32_t ours, theirs;
    int32_t before; /* the pin before it in the longest rising series that it ends, or -1 */
} Pin;

static void match_by_table(Aligner *aligner, IndexRange ours, IndexRange theirs) {
    const int32_t *a = aligner->ours + ours.from, *b = aligner->theirs + theirs.from;
    int32_t rows = ours.to - ours.from, columns = theirs.to - theirs.from, width = columns + 1;
    g_autofree int32_t *longest = g_new0(int32_t, (gsize)(rows + 1) * (gsize)width);
    for (int32_t i = rows - 1; i >= 0; i--)
        for (int32_t j = columns - 1, cell = i * width + j; j >= 0; j--, cell--)
            longest[cell] = a[i] == b[j] ? longest[cell + width + 1] + 1
                                         : MAX(longest[cell + width], longest[cell + 1]);
    for (int32_t i = 0, j = 0; i < rows && j < columns;) {
        if (a[i] == b[j])
            aligner->matches[ours.from + i++] = theirs.from + j++;
        else if (longest[(i + 1) * width + j] >= longest[i * width + j + 1])
            i++;
        else
            j++;
    }
}

static GArray *lone_words(Aligner *aligner, IndexRange ours, IndexRange theirs) {
    GArray *pins = g_array_new(FALSE, FALSE, sizeof(Pin));
    Uses *uses = aligner->uses;
    for (int32_t i = ours.from; i < ours.to; i++) uses[aligner->ours[i]].ours++;
    for (int32_t j = theirs.from; j < theirs.to; j++) {
        uses[aligner->theirs[j]].theirs++;
        uses[aligner->theirs[j]].at = j;
    }
    for (int32_t i = ours.from; i < ours.to; i++) {
        Uses use = uses[aligner->ours[i]];
        if (use.ours == 1 && use.theirs == 1) g_array_append_vals(pins, &(Pin){i, use.at, -1}, 1);
    }
    for (int32_t i = ours.from; i < ours.to; i++) uses[aligner->ours[i]] = (Uses){0};
    for (int32_t j = theirs.from; j < theirs.to; j++) uses[aligner->theirs[j]] = (Uses){0};
    return pins;
}

/* Links the longest series of pins that rises on both sides, and gives its last; or -1. */
static int32_t link_rising(Pin *pins, guint count) {
    g_autofree int32_t *ends = g_new(int32_t, count + 1);
    int32_t length = 0;
    for (guint i = 0; i < count; i++) {
        int32_t low = 0;
        for (int32_t high = length; low < high;) {
            int32_t middle = (low + high) / 2;
            if (pins[ends[middle]].theirs < pins[i].theirs)
                low = middle + 1;
            else
                high = middle;
        }
        pins[i].before = low ? ends[low - 1] : -1;
        ends[low] = (int32_t)i;
        length = MAX(length, low + 1);
    }
    return length ? ends[length - 1] : -1;
}

static void match(Aligner *aligner, IndexRange ours, IndexRange theirs, int pinnings) {
    while (ours.from < ours.to && theirs.from < theirs.to &&
           aligner->ours[ours.from] == aligner->theirs[theirs.from])
        aligner->matches[ours.from++] = theirs.from++;
    int64_t cells = (int64_t)(ours.to - ours.from) * (theirs.to - theirs.from);
    if (cells <= MOST_CELLS) {
        if (cells) match_by_table(aligner, ours, theirs);
        return;
    }
    g_autoptr(GArray) lone = pinnings < MOST_PINNINGS ? lone_words(aligner, ours, theirs) : NULL;
    if (!lone || !lone->len) {
        int32_t our_half = (ours.from + ours.to) / 2, their_half = (theirs.from + theirs.to) / 2;
        match(aligner, (IndexRange){ours.from, our_half}, (IndexRange){theirs.from, their_half},
              pinnings);
        match(aligner, (IndexRange){our_half, ours.to}, (IndexRange){their_half, theirs.to},
              pinnings);
        return;
    }
    Pin *pins = &g_array_index(lone, Pin, 0);
    for (int32_t i = link_rising(pins, lone->len); i >= 0; i = pins[i].before) {
        match(aligner, (IndexRange){pins[i].ours, ours.to}, (IndexRange){pins[i].theirs, theirs.to},
              pinnings + 1);
        ours.to = pins[i].ours;
        theirs.to = pins[i].theirs;
    }
    match(aligner, ours, theirs, pinnings + 1);
}

static int32_t *numbered(const GArray *tokens, GHashTable *numbers) {
    int32_t *words = g_new(int32_t, tokens->len + 1);
    for (guint i = 0; i < tokens->len; i++) {
        const char *text = g_array_index(tokens, InkToken, i).text;
        words[i] = GPOINTER_TO_INT(g_hash_table_lookup(numbers, text));
        if (words[i]) continue;
        words[i] = (int32_t)g_hash_table_size(numbers) + 1;
        g_hash_table_insert(numbers, (gpointer)text, GINT_TO_POINTER(words[i]));
    }
    return words;
}

int32_t *ink_align(const GArray *ours, const GArray *theirs) {
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree int32_t *our_words = numbered(ours, numbers);
    g_autofree int32_t *their_words = numbered(theirs, numbers);
    g_autofree Uses *uses = g_new0(Uses, g_hash_table_size(numbers) + 1);
    Aligner aligner = {our_words, their_words, g_new(int32_t, ours->len + 1), uses};
    for (guint i = 0; i < ours->len; i++) aligner.matches[i] = -1;
    match(&aligner, (IndexRange){0, (int32_t)ours->len}, (IndexRange){0, (int32_t)theirs->len}, 0);
    return aligner.matches;
}
