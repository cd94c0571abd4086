/* Counts words. A word is a run of letters between spaces. Chinese and Japanese have no spaces, so
 * each character counts as one word, as in word processors. Thai and its neighbours have no spaces
 * either, but use alphabets, so each letter counts as a fraction of a word of the usual length. */
#include "model/util/words.h"

enum { LETTERS_IN_AN_UNSPACED_WORD = 4 };

double words_added_by(gunichar letter, bool *in_word) {
    bool was_in_word = *in_word;
    *in_word = false;
    if (g_unichar_iswide(letter) && g_unichar_get_script(letter) != G_UNICODE_SCRIPT_HANGUL) {
        if (g_unichar_ismark(letter)) return 0;
        if (g_unichar_ispunct(letter) && g_unichar_type(letter) != G_UNICODE_OTHER_SYMBOL) return 0;
        GUnicodeScript script = g_unichar_get_script(letter);
        if (g_unichar_isalpha(letter) && script != G_UNICODE_SCRIPT_LATIN) return 1;
    }
    if (g_unichar_break_type(letter) == G_UNICODE_BREAK_COMPLEX_CONTEXT)
        return g_unichar_ismark(letter) ? 0 : 1.0 / LETTERS_IN_AN_UNSPACED_WORD;
    *in_word = !g_unichar_isspace(letter) ||
               g_unichar_break_type(letter) == G_UNICODE_BREAK_NON_BREAKING_GLUE;
    return *in_word && !was_in_word;
}
