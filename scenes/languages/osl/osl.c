/* Reads a game's OSL files, with the parser of parse_script.c, and applies OSL's naming
 * conventions. OSL declares little: a script's name and tags say how play comes to it, and a few
 * names have fixed meanings. This file turns those into facts that the compiler can use without
 * knowing the names. */
#include "scenes/languages/osl/osl.h"

#include <string.h>

const OslNames OSL_NAMES = {.player = "ourClan",
                            .player_key = "ourclan",
                            .player_name = "our clan",
                            .gender_field = "sex",
                            .second_gender = "female"};

const char *osl_without_player(const char *key) {
    size_t length = strlen(OSL_NAMES.player_key);
    return g_str_has_prefix(key, OSL_NAMES.player_key) && key[length] == '.' ? key + length : key;
}

/* The length of a name up to the end of its first number, or 0 if it has none. */
static size_t event_stem(const char *name) {
    size_t before = strcspn(name, "0123456789");
    return name[before] ? before + strspn(name + before, "0123456789") : 0;
}

/* As in scene_R59aResult. */
static bool is_follow_up(const char *name) {
    const char *after = name + event_stem(name);
    return after > name && g_ascii_islower(*after) &&
           (!after[1] || g_unichar_isupper(g_utf8_get_char(after + 1)));
}

/* The real game's engine starts missions, and whatever is tagged for it. */
static bool is_started_by_engine(const Script *script) {
    for (const Tag *tag = script->tags; tag; tag = tag->next)
        if (g_str_equal(tag->name.key, "codetrigger")) return true;
    return g_str_has_prefix(script->name.key, "mission_");
}

/* news_7aFerryClosed follows scene_7FerryToll, so an event's key leaves out the prefix. */
static const char *event_key(const char *name, Arena *arena) {
    size_t length = event_stem(name);
    if (!length) return NULL;
    const char *prefix_end = memchr(name, '_', length);
    const char *start = prefix_end ? prefix_end + 1 : name;
    return arena_strndup(arena, start, length - (size_t)(start - name));
}

/* Fills in what a script's kind, name and tags say about how play comes to it. */
static void apply_conventions(Script *script, Arena *arena) {
    bool is_scene = script->kind == SCRIPT_SCENE, by_engine = is_started_by_engine(script);
    script->is_follow_up = is_follow_up(script->name.text);
    script->in_deck = is_scene && !script->is_follow_up && !by_engine;
    script->needs_a_way = (is_scene || script->kind == SCRIPT_NEWS) && !by_engine;
    if (is_scene || script->is_follow_up) script->event = event_key(script->name.key, arena);
}

void osl_read(Ast *ast) {
    for (int i = 0; i < ast->file_count; i++) {
        Script *scripts = parse_scripts(ast->sources, ast->files[i], ast->arena, ast->diagnostics);
        for (Script *script = scripts; script; script = script->next)
            apply_conventions(script, ast->arena);
        ast_add(ast, scripts);
    }
}
