/* Reads a script: one spoken line to each line of text.
 *
 *   line    = [speaker ": "] {mark ": "} [who ": "] text
 *   speaker = name ["," name]            `who` follows only a pair of names
 *   mark    = N ["," N] | "#" N | ">>" N | "%%" N */
#include "scenes/languages/jam/story.h"

#include "model/util/text.h"

#include <string.h>

/* MOST_PIECES is the limit in the jam's own parser. Only a line with every mark has room for one
 * more piece. */
enum { MOST_PIECES = 5, MOST_DIGITS = 9 };

static const char DIGITS[] = "0123456789";

const CueForm JAM_CUES[CUE_COUNT] = {
    [CUE_POSE] = {"pose", NULL, "_hasposeindex", "_poseindex", NULL},
    [CUE_SECOND_POSE] = {"pose", NULL, "_hassecondcharacterposeindex", "_poseindextwo", NULL},
    [CUE_SOUND] = {"sound", "#", "_hasplaysoundeffectindex", "_playsoundeffectindex",
                   "_soundeffectfiles"},
    [CUE_MUSIC] = {"music", ">>", "_hasplaymusicindex", "_playmusicindex", "_musicfiles"},
    [CUE_EFFECT] = {"effect", "%%", "_hasexecutecustomeffectindex", "_executecustomeffectindex",
                    "_customeffectprefabs"},
};

typedef struct {
    Jam *jam;
    Diagnostics *diagnostics;
    bool has_cast; /* that its speakers must come from */
    const Character *stage[2];
    const char *speaker;
    /* The line that is being read. */
    Place place;
    const char *start;
    char *rest;        /* what is not yet taken */
    const char *piece; /* the first piece of the rest, trimmed; NULL if that is the last */
    char *after;       /* the rest without that piece */
    int taken;
} Parser;

static char *find_break(char *text) {
    for (char *colon = strchr(text, ':'); colon; colon = strchr(colon + 1, ':'))
        if (colon[1] == ' ' || colon[1] == '\t') return colon;
    return NULL;
}

static char *trimmed(Parser *p, const char *text, size_t length) {
    return g_strstrip(arena_strndup(p->jam->arena, text, length));
}

static void move_to(Parser *p, char *rest) {
    rest += strspn(rest, " \t");
    while (rest[0] == ':' && g_ascii_isspace(rest[1])) rest += 1 + strspn(rest + 1, " \t");
    char *colon = find_break(rest);
    p->rest = rest;
    p->piece = colon ? trimmed(p, rest, (size_t)(colon - rest)) : NULL;
    p->after = colon ? colon + 1 : NULL;
}

static void take_piece(Parser *p) {
    p->taken++;
    move_to(p, p->after);
}

static Place here(const Parser *p) {
    return (Place){p->place.file, p->place.line,
                   1 + (int32_t)g_utf8_strlen(p->start, p->rest - p->start)};
}

/* Gives what follows the number and any spaces around it, or NULL if there is no number. */
static const char *read_index(const char *text, int *index) {
    text += strspn(text, " \t");
    size_t digits = strspn(text, DIGITS);
    if (!digits) return NULL;
    *index = digits > MOST_DIGITS ? INT32_MAX : (int)g_ascii_strtoll(text, NULL, 10);
    return text + digits + strspn(text + digits, " \t");
}

/* Fills in the cues that the piece sets, and JAM_UNKNOWN for the others. */
static bool read_mark(const char *piece, int cues[CUE_COUNT]) {
    for (Cue cue = 0; cue < CUE_COUNT; cue++) cues[cue] = JAM_UNKNOWN;
    if (!piece) return false;
    const char *end = read_index(piece, &cues[CUE_POSE]);
    if (end && *end == ',') end = read_index(end + 1, &cues[CUE_SECOND_POSE]);
    for (Cue cue = CUE_SOUND; cue < CUE_COUNT; cue++)
        if (g_str_has_prefix(piece, JAM_CUES[cue].prefix))
            end = read_index(piece + strlen(JAM_CUES[cue].prefix), &cues[cue]);
    return end && !*end;
}

static const Character *cast_member(const Parser *p, const char *name) {
    g_autofree char *key = text_fold(name);
    return g_hash_table_lookup(p->jam->cast, key);
}

/* A name can be one of the table's variables. */
static const Character *declared(const Parser *p, const char *name) {
    const char *value = *name == '$' ? g_hash_table_lookup(p->jam->fixed, name + 1) : NULL;
    const Character *character = value ? cast_member(p, value) : NULL;
    return character ? character : cast_member(p, name);
}

static void suggest_character(Parser *p, const char *name) {
    Spelling spelling = spelling_of(name);
    g_autoptr(GList) keys = g_list_sort(g_hash_table_get_keys(p->jam->cast), (GCompareFunc)strcmp);
    for (const GList *key = keys; key; key = key->next)
        spelling_offer(&spelling, cast_member(p, key->data)->name);
    diagnose_suggest(p->diagnostics, spelling.best);
}

static const Character *character_named(Parser *p, const char *name) {
    const Character *known = declared(p, name);
    if (known) return known;
    if (p->has_cast && !diagnostics_hopeless(p->diagnostics)) {
        diagnose_error(p->diagnostics, here(p), "no character is named \"%s\"", name);
        suggest_character(p, name);
    }
    Character *character = ARENA_NEW(p->jam->arena, Character);
    *character = (Character){.name = name, .poses = JAM_UNKNOWN};
    return character;
}

static void read_speaker(Parser *p) {
    int cues[CUE_COUNT];
    if (!p->piece || read_mark(p->piece, cues)) return;
    Parser ahead = *p;
    take_piece(&ahead);
    bool marked = read_mark(ahead.piece, cues);

    const char *names[2] = {p->piece, NULL};
    const char *comma = declared(p, p->piece) ? NULL : strchr(p->piece, ',');
    if (comma && comma != p->piece && comma[1]) {
        const char *first = trimmed(p, p->piece, (size_t)(comma - p->piece));
        const char *second = trimmed(p, comma + 1, strlen(comma + 1));
        /* "Wren, Junior" is one name, unless something shows it to be two. */
        if (comma[1] != ' ' || cues[CUE_SECOND_POSE] != JAM_UNKNOWN ||
            (declared(p, first) && declared(p, second))) {
            names[0] = first;
            names[1] = second;
        }
    }
    if (p->has_cast && p->speaker && !marked && !declared(p, names[0])) {
        diagnose_warning(p->diagnostics, here(p),
                         "no character is named \"%s\", so it is kept as part of the text",
                         p->piece);
        suggest_character(p, p->piece);
        p->piece = NULL;
        return;
    }
    for (int i = 0; i < 2; i++) p->stage[i] = names[i] ? character_named(p, names[i]) : NULL;
    p->speaker = p->stage[0]->name;
    take_piece(p);
}

static void check_pose(Parser *p, const Character *character, int pose) {
    if (!character || character->poses == JAM_UNKNOWN || pose < character->poses) return;
    diagnose_error(p->diagnostics, here(p), "%s has no pose %d", character->name, pose);
    diagnose_hint(p->diagnostics, "poses count from 0, and there are %d", character->poses);
}

static void read_marks(Parser *p, JamLine *line) {
    int cues[CUE_COUNT];
    for (; p->taken <= MOST_PIECES && read_mark(p->piece, cues); take_piece(p)) {
        for (Cue cue = 0; cue < CUE_COUNT; cue++) {
            if (cues[cue] == JAM_UNKNOWN) continue;
            if (line->cues[cue] != JAM_UNKNOWN) {
                diagnose_warning(p->diagnostics, here(p),
                                 "this line already has its %s, so this one is left out",
                                 JAM_CUES[cue].noun);
                continue;
            }
            line->cues[cue] = cues[cue];
            if (cue <= CUE_SECOND_POSE) check_pose(p, p->stage[cue], cues[cue]);
        }
    }
}

static void read_who_speaks(Parser *p) {
    if (!p->piece || !p->stage[1]) return;
    const char *const names[] = {p->stage[0]->name, p->stage[1]->name, JAM_NARRATOR};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (!text_same_name(p->piece, names[i])) continue;
        p->speaker = names[i];
        take_piece(p);
        return;
    }
}

static void check_colons(Parser *p) {
    if (strstr(p->rest, ":\u00a0")) {
        diagnose_warning(p->diagnostics, here(p),
                         "a no-break space after a colon ends no piece, so all of this is text");
        diagnose_hint(p->diagnostics, "after a name or a mark, type an ordinary space");
    }
    if (p->piece) {
        diagnose_warning(p->diagnostics, here(p),
                         "the game drops \"%s:\" from this text, though it is kept here", p->piece);
        diagnose_hint(p->diagnostics, "a colon and a space end a piece; try a dash");
    }
    Parser ahead = *p;
    while (ahead.piece && ahead.taken <= MOST_PIECES) take_piece(&ahead);
    if (ahead.taken < MOST_PIECES || (!p->piece && p->taken == MOST_PIECES)) return;
    diagnose_error(p->diagnostics, p->place, "this line has more than %d pieces", MOST_PIECES);
    diagnose_hint(p->diagnostics, "each colon that has a space after it ends a piece");
}

const char *jam_take_delay(Jam *jam, char *text) {
    const char *delay = NULL;
    char *to = text;
    for (const char *from = text; *from;) {
        if (from[0] != '/' || from[1] != 'd' || !g_ascii_isdigit(from[2])) {
            *to++ = *from++;
            continue;
        }
        const char *number = from + 2;
        from = number + strspn(number, DIGITS);
        if (from[0] == '.' && g_ascii_isdigit(from[1])) from += 1 + strspn(from + 1, DIGITS);
        if (!delay) delay = arena_strndup(jam->arena, number, (size_t)(from - number));
    }
    *to = '\0';
    g_strstrip(text);
    return delay;
}

JamLine *jam_line_new(Jam *jam, Place place) {
    JamLine *line = ARENA_NEW(jam->arena, JamLine);
    line->place = place;
    for (Cue cue = 0; cue < CUE_COUNT; cue++) line->cues[cue] = JAM_UNKNOWN;
    return line;
}

static JamLine *read_line(Parser *p) {
    JamLine *line = jam_line_new(p->jam, p->place);
    read_speaker(p);
    if (!p->speaker) {
        diagnose_error(p->diagnostics, p->place, "the first line must say who speaks");
        diagnose_hint(p->diagnostics, "start it with a name, a colon and a space");
        p->speaker = JAM_NARRATOR;
    }
    read_marks(p, line);
    read_who_speaks(p);
    check_colons(p);
    line->place = here(p);
    memcpy((void *)line->stage, (const void *)p->stage, sizeof line->stage);
    line->speaker = p->speaker;
    line->delay = jam_take_delay(p->jam, p->rest);
    line->text = p->rest;
    return line;
}

static JamLine *read_lines(Jam *jam, const char *text, int32_t file, bool has_cast,
                           Diagnostics *diagnostics) {
    Parser parser = {
        .jam = jam, .diagnostics = diagnostics, .has_cast = has_cast, .place = {file, 1, 1}};
    JamLine *first = NULL, **tail = &first;
    while (*text && !diagnostics_hopeless(diagnostics)) {
        size_t length = strcspn(text, "\r\n");
        char *copy = g_strchomp(arena_strndup(jam->arena, text, length));
        parser.start = copy;
        parser.taken = 0;
        move_to(&parser, copy);
        if (*parser.rest) {
            *tail = read_line(&parser);
            tail = &(*tail)->next;
        }
        text += length;
        parser.place.line += *text == '\n' || (*text == '\r' && text[1] != '\n');
        if (*text) text++;
    }
    return first;
}

/* A folder can hold a script that was written for some other game's characters. */
static bool is_for_another_cast(Jam *jam, const char *text, int32_t file) {
    g_autoptr(Diagnostics) unheard = diagnostics_new();
    const JamLine *first = read_lines(jam, text, file, false, unheard);
    const Parser parser = {.jam = jam};
    for (const JamLine *line = first; line; line = line->next)
        for (int i = 0; i < 2; i++)
            if (line->stage[i] && declared(&parser, line->stage[i]->name)) return false;
    return first != NULL;
}

JamLine *jam_parse_script(Jam *jam, const char *text, int32_t file, Diagnostics *diagnostics) {
    bool has_cast = g_hash_table_size(jam->cast) > 0;
    if (has_cast && !jam->cast_is_listed && is_for_another_cast(jam, text, file)) {
        diagnose_warning(diagnostics, (Place){file, 1, 1},
                         "no speaker in this script has a character asset, so its names and poses "
                         "are not checked");
        diagnose_hint(diagnostics, "list its characters in game.yaml: jam: {characters: [...]}");
        has_cast = false;
    }
    return read_lines(jam, text, file, has_cast, diagnostics);
}
