/* Reads the lines that Unity compiled into a sequence's asset, which are what the game plays.
 * Unity remakes them only when the author saves, so we compare them with the script in the same
 * asset and warn if they differ. */
#include "scenes/languages/jam/story.h"

#include "model/util/text.h"

#include <string.h>

static const Character *read_character(Jam *jam, const YamlNode *pair, const char *key) {
    const char *guid = jam_field_guid(jam, pair, key);
    if (!guid) return NULL;
    const Character *character = g_hash_table_lookup(jam->character_guids, guid);
    if (!character && g_hash_table_add(jam->warned, (gpointer)guid)) {
        diagnose_warning(jam->diagnostics, yaml_member(pair, key)->place,
                         "no character has the guid %s, so its lines have no speaker", guid);
        diagnose_hint(jam->diagnostics, "its .asset and .meta files must be in the game's folder");
    }
    return character;
}

static const char *who_speaks(Jam *jam, const YamlNode *pair, const JamLine *line) {
    const Character *first = line->stage[0], *second = line->stage[1];
    if (jam_field_number(jam, pair, "_narratorspeaking"))
        return first && (first->first_person || !second) ? first->name : JAM_NARRATOR;
    if (second && !jam_field_number(jam, pair, "_leftcharactertalking")) return second->name;
    return first ? first->name : NULL;
}

/* `lengths` are those of the sequence's lists. */
static void read_cues(Jam *jam, const YamlNode *pair, const int *lengths, JamLine *line) {
    for (Cue cue = 0; cue < CUE_COUNT; cue++) {
        const CueForm *form = &JAM_CUES[cue];
        if (!jam_field_number(jam, pair, form->flag)) continue;
        int index = line->cues[cue] = jam_field_number(jam, pair, form->index);
        const Character *owner = cue <= CUE_SECOND_POSE ? line->stage[cue] : NULL;
        int length = owner ? owner->poses : lengths[cue];
        if (length == JAM_UNKNOWN || (index >= 0 && index < length)) continue;
        diagnose_warning(jam->diagnostics, yaml_member(pair, form->flag)->key_place,
                         "%s has no %s %d", owner ? owner->name : "this sequence", form->noun,
                         index);
        diagnose_hint(jam->diagnostics, "they count from 0, and there are %d", length);
    }
}

static JamLine *read_pair(Jam *jam, const YamlNode *pair, const int *lengths) {
    const YamlNode *text = yaml_member(pair, "_text");
    JamLine *line = jam_line_new(jam, text ? text->place : pair->place);
    line->text = g_strstrip(arena_strdup(jam->arena, jam_field_text(jam, pair, "_text")));
    line->stage[0] = read_character(jam, pair, "_character");
    line->stage[1] = read_character(jam, pair, "_charactertwo");
    line->speaker = who_speaks(jam, pair, line);
    read_cues(jam, pair, lengths, line);
    const char *delay = jam_field_text(jam, pair, "_delaybeforecontinuinginseconds");
    if (g_ascii_strtod(delay, NULL) > 0) line->delay = delay;
    return line;
}

static bool is_blank(const JamLine *line) {
    for (Cue cue = 0; cue < CUE_COUNT; cue++)
        if (line->cues[cue] != JAM_UNKNOWN) return false;
    return !*line->text && !line->delay;
}

static int count_lines(const JamLine *line) {
    int count = 0;
    for (; line; line = line->next) count++;
    return count;
}

static bool speakers_differ(const JamLine *written, const JamLine *played) {
    if (!played->speaker || *written->speaker == '$') return false;
    if (played->stage[0] && played->stage[0]->first_person && written->stage[1]) return false;
    g_autofree char *left = text_fold(written->speaker), *right = text_fold(played->speaker);
    return !g_str_equal(left, right);
}

/* What the script has that the compiled line has not, or NULL. The caller frees it. */
static char *difference(Jam *jam, const JamLine *written, const JamLine *played) {
    char *text = arena_strdup(jam->arena, played->text);
    const char *delay = jam_take_delay(jam, text); /* older games leave it in the text */
    if (!delay) delay = played->delay ? played->delay : "0";
    if (!jam_could_become(written->text, text))
        return g_strdup_printf("the text \"%s\"", written->text);
    if (speakers_differ(written, played))
        return g_strdup_printf("the speaker %s", written->speaker);
    for (Cue cue = 0; cue < CUE_COUNT; cue++) {
        if (written->cues[cue] == played->cues[cue]) continue;
        return written->cues[cue] == JAM_UNKNOWN
                   ? g_strdup_printf("no %s", JAM_CUES[cue].noun)
                   : g_strdup_printf("%s %d", JAM_CUES[cue].noun, written->cues[cue]);
    }
    const char *wanted = written->delay ? written->delay : "0";
    if ((float)g_ascii_strtod(wanted, NULL) == (float)g_ascii_strtod(delay, NULL)) return NULL;
    return g_strdup_printf("a delay of %s", wanted);
}

static void compare_with_script(Jam *jam, const Sequence *sequence, const JamLine *played) {
    static const char KEY[] = "<sourcescript>k__backingfield";
    const YamlNode *script = yaml_member(sequence->asset, KEY);
    if (!script) return;
    /* What is wrong with a script that is not played shows as a difference, or does no harm. */
    g_autoptr(Diagnostics) unheard = diagnostics_new();
    const JamLine *written = jam_parse_script(jam, jam_field_text(jam, sequence->asset, KEY),
                                              script->place.file, unheard);
    if (diagnostics_hopeless(unheard)) return;
    int wrote = count_lines(written), plays = count_lines(played);
    g_autofree char *what = wrote == plays
                                ? NULL
                                : g_strdup_printf("%d line%s, but %d %s compiled", wrote,
                                                  plural(wrote), plays, plays == 1 ? "is" : "are");
    Place place = script->key_place;
    for (; !what && written && played; written = written->next, played = played->next) {
        what = difference(jam, written, played);
        place = played->place;
    }
    if (!what) return;
    diagnose_warning(jam->diagnostics, place,
                     "the script of \"%s\" is out of step with its compiled lines: %sit has %s",
                     sequence->name, wrote == plays ? "here " : "", what);
    diagnose_hint(jam->diagnostics,
                  wrote == plays && strstr(what, ": ")
                      ? "the game drops any text before a colon and a space"
                      : "the compiled lines are played; save the script again in Unity");
}

JamLine *jam_read_compiled(Jam *jam, const Sequence *sequence) {
    const YamlNode *asset = sequence->asset;
    int lengths[CUE_COUNT];
    for (Cue cue = 0; cue < CUE_COUNT; cue++) {
        const char *list = JAM_CUES[cue].list;
        lengths[cue] =
            list && yaml_member(asset, list) ? jam_field_length(jam, asset, list) : JAM_UNKNOWN;
    }
    JamLine *first = NULL, **tail = &first;
    for (const YamlNode *pair = jam_field_items(jam, asset, "_characterdialoguepairs"); pair;
         pair = pair->next) {
        JamLine *line = read_pair(jam, pair, lengths);
        if (is_blank(line)) continue;
        *tail = line;
        tail = &line->next;
    }
    compare_with_script(jam, sequence, first);
    return first;
}
