/* The loader's tree, its refusals and its limits; and the names and lines that it finds. */
#include "model/limits.h"
#include "scenes/files/find_files.h"
#include "scenes/languages/ink/match/locate.h"
#include "tests/support/support.h"

#include <string.h>

typedef struct {
    Sources *sources;
    Diagnostics *diagnostics;
    Arena *arena;
    InkStory *story;
} Loaded;

static void loaded_clear(Loaded *loaded) {
    sources_free(loaded->sources);
    diagnostics_free(loaded->diagnostics);
    arena_free(loaded->arena);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Loaded, loaded_clear)

/* The JSON is given with ' for ". */
static Loaded load(const char *json) {
    Loaded loaded = {sources_new(), diagnostics_new(), arena_new(), NULL};
    g_autofree char *text = g_strdelimit(g_strdup(json), "'", '"');
    sources_add(loaded.sources, SOURCE_GAME, "story.json", "story.json", text);
    loaded.story = ink_load(loaded.sources, 0, loaded.arena, loaded.diagnostics);
    return loaded;
}

static Loaded load_root(const char *root) {
    g_autofree char *json = g_strconcat("{'inkVersion':21,'root':", root,
                                        ",'listDefs':{'Keys':{'iron':1,'gold':4}}}", NULL);
    return load(json);
}

static void assert_refusal(Loaded loaded, const char *part) {
    assert_null(loaded.story);
    assert_int_equal(loaded.diagnostics->errors, 1);
    assert_contains(g_array_index(loaded.diagnostics->list, Diagnostic, 0).message, part);
    loaded_clear(&loaded);
}

static void assert_loads(Loaded loaded) {
    assert_non_null(loaded.story);
    loaded_clear(&loaded);
}

static void objects_are_typed_and_tied(void **state G_GNUC_UNUSED) {
    g_auto(Loaded) loaded = load_root(
        "[3,3.0,true,'L^',{'VAR?':'gold'},{'VAR?':'x'},{'->':'k.s.1'},{'x()':'f','exArgs':2},"
        "{'k':[{'s':[[{'->':'.^.^.^'},{'#n':'b'}],'end',{'#f':5}]}],'f':[null],'\xF0\x9F\x98\x80':["
        "null],"
        "'global decl':['ev',1,{'VAR=':'x'},'/ev','end',null]}]");
    const InkContainer *root = loaded.story->root, *knot = root->named[0], *stitch = knot->named[0];
    const InkObject *objects = root->content;
    assert_int_equal(objects[0].kind, INK_INT);
    assert_int_equal(objects[1].kind, INK_FLOAT);
    assert_int_equal(objects[2].kind, INK_BOOL);
    assert_int_equal(objects[3].op, INK_OP_INTERSECT);
    assert_int_equal(objects[4].item->value, 4);
    assert_ptr_equal(objects[5].global, loaded.story->globals[0]);
    assert_string_equal(ink_target_path(loaded.story, objects[6].target), "k.s.1");
    assert_int_equal(objects[7].external->fallback->role, INK_ROLE_FUNCTION);
    assert_int_equal(knot->role, INK_ROLE_KNOT);
    assert_string_equal(ink_scene_name(loaded.story, stitch), "k.s");
    assert_int_equal(stitch->flags, INK_COUNTS_VISITS | INK_COUNTS_START_ONLY);
    assert_int_equal(stitch->content[0].container->role, INK_ROLE_LABEL);
    assert_ptr_equal(stitch->content[0].container->content[0].target.container, knot);
    assert_int_equal(stitch->path_sum, 'k' + '.' + 's');
    assert_int_equal(root->named[2]->path_sum, 0xD83D + 0xDE00);
}

static void damage_is_named_with_its_place(void **state G_GNUC_UNUSED) {
    static const char *const CASES[][2] = {
        {"['^a',{'k':['nop','jump',null]}]", "at k.1: ink has no command \"jump\""},
        {"[{'->':'k'},null]", "at 0: the path \"k\" leads nowhere"},
        {"[{'->':'1'},null]", "leads nowhere"},
        {"[{'->':'.^.^'},null]", "leads nowhere"},
        {"[{'->':'0.0'},null]", "leads nowhere"},
        {"[{'->':''},null]", "leads nowhere"},
        {"[{'*':'0'},null]", "leads to no container"},
        {"[{'->':3},null]", "must hold a string"},
        {"[{},null]", "no object with the key"},
        {"[null,null]", "null can only close"},
        {"[]", "must close with null"},
        {"[{'k':3}]", "\"k\" is not a container"},
        {"[{'#f':8}]", "from 0 to 7"},
        {"[2147483648,null]", "32 bits"},
        {"[1e39,null]", "32 bits"},
        {"[{'list':{'Keys.tin':1}},null]", "Keys.tin"},
        {"[{'list':{},'origins':['Doors']},null]", "no list \"Doors\""},
        {"3", "no \"root\""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++)
        assert_refusal(load_root(CASES[i][0]), CASES[i][1]);
    assert_refusal(load(""), "empty");
    assert_refusal(load("[1]"), "not a compiled ink story");
    assert_refusal(load("{'inkSaveVersion':10}"), "saved game");
    assert_refusal(load("{oops}"), "not valid JSON");
    assert_refusal(load("{'inkVersion':18,'root':[null]}"), "inkVersion 18");
    assert_refusal(load("{'inkVersion':22,'root':[null]}"), "inkVersion 22");
    assert_loads(load("{'inkVersion':19,'root':[null]}"));
}

static void every_cut_is_called_one(void **state G_GNUC_UNUSED) {
    const char *whole = "{'inkVersion':21,'root':['^a\\n',-1.5,true,{'->':'0'},null]}";
    for (size_t length = 1; length < strlen(whole); length++) {
        g_autofree char *cut = g_strndup(whole, length);
        assert_refusal(load(cut), "cut short");
    }
}

static Loaded load_repeated(const char *start, const char *opener, const char *middle,
                            const char *closer, int times) {
    g_autoptr(GString) root = g_string_new(start);
    for (int i = 0; i < times; i++) g_string_append(root, opener);
    g_string_append(root, middle);
    for (int i = 0; i < times; i++) g_string_append(root, closer);
    return load_root(root->str);
}

static void limits_hold_on_both_sides(void **state G_GNUC_UNUSED) {
    g_auto(Loaded) deep = load_repeated("", "['^a',{'k':", "[null]", "}]", LIMIT_INK_NESTING);
    assert_string_equal(ink_names(deep.story).passages[1]->text, "a");
    assert_refusal(load_repeated("", "[", "[null]", ",null]", LIMIT_INK_NESTING + 1),
                   "nested deeper");
    assert_refusal(load_repeated("", "[", "[null]", ",null]", 100000), "nested deeper");
    assert_loads(load_repeated("[{'", "k", "':[null]}]", "", LIMIT_INK_NAME_BYTES));
    assert_refusal(load_repeated("[{'", "k", "':[null]}]", "", LIMIT_INK_NAME_BYTES + 1), "longer");
    assert_loads(load_repeated("[", "true,", "null]", "", LIMIT_INK_OBJECTS - 1));
    assert_refusal(load_repeated("[", "true,", "null]", "", LIMIT_INK_OBJECTS), "larger than");
    assert_loads(load_root("[{'x()':'f','exArgs':255},null]"));
    assert_refusal(load_root("[{'x()':'f','exArgs':256},null]"), "exArgs");
}

static void a_passage_is_a_whole_line(void **state G_GNUC_UNUSED) {
    g_auto(Loaded) loaded =
        load_root("['^You have ','ev',{'VAR?':'x'},1,'+','out','/ev','^ ','ev',{'VAR?':'x'},'/ev',"
                  "[{'->':'.^.b','c':true},{'b':['^new coins',{'->':'13'},null]}],"
                  "[{'->':'.^.b'},{'b':['^coin',{'->':'13'},null]}],'nop','^.','#','^aside','/"
                  "#','\\n',null]");
    InkNames names = ink_names(loaded.story);
    int count = 0;
    for (int32_t i = 0; i < loaded.story->object_count; i++) count += names.passages[i] != NULL;
    assert_int_equal(count, 1);
    const InkPassage *passage = names.passages[loaded.story->root->content[0].id];
    assert_string_equal(passage->text, "You have {x + 1} {x:new coins|coin}.");
    assert_true(passage->words == 4.5);
}

/* What the object's line must have in it, or NULL where that cannot be told. */
static const char *sign_of(const InkObject *object) {
    const InkContainer *target = object->target.is_whole ? object->target.container : NULL;
    /* A choice's text has the place of its bullet, which may be on the line before. */
    if (ink_is_start_text(object->parent)) return NULL;
    if (object->kind == INK_ASSIGN) return *object->text == '$' ? NULL : object->text;
    if (object->kind == INK_FUNCTION_RETURN) return "return";
    if (object->kind == INK_TEXT) return strlen(object->text) > 60 ? object->text + 1 : NULL;
    bool is_written = target && target->role == INK_ROLE_KNOT && object->kind == INK_DIVERT;
    return is_written ? target->name : NULL;
}

static void assert_true_lines(const char *folder) {
    g_auto(Loaded) loaded = {NULL, diagnostics_new(), arena_new(), NULL};
    loaded.sources = find_game_files(folder, loaded.diagnostics);
    loaded.story = ink_load(loaded.sources, 0, loaded.arena, loaded.diagnostics);
    assert_int_equal(ink_locate(loaded.story, loaded.sources, 1).file, -1);
    INK_EACH_OBJECT(loaded.story, object) {
        g_autofree char *line = sources_line(loaded.sources, object->place);
        g_autofree char *sign = g_strdup(sign_of(object));
        if (sign && !strchr(line, '\\')) assert_contains(line, g_strstrip(sign));
        if (object->kind == INK_CHOICE)
            assert_non_null(
                strchr("*+", *g_utf8_offset_to_pointer(line, object->place.column - 1)));
    }
}

static void published_stories_get_their_lines(void **state G_GNUC_UNUSED) {
    g_autofree char *samples = shared_or_skip("samples/ink");
    static const char *const NAMES[] = {"intercept", "cold-case", "crime-scene",  "dog-adventure",
                                        "innkeeper", "pontoon",   "swindlestones"};
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        g_autofree char *folder = g_build_filename(samples, NAMES[i], NULL);
        assert_true_lines(folder);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(objects_are_typed_and_tied),
        cmocka_unit_test(damage_is_named_with_its_place),
        cmocka_unit_test(every_cut_is_called_one),
        cmocka_unit_test(limits_hold_on_both_sides),
        cmocka_unit_test(a_passage_is_a_whole_line),
        cmocka_unit_test(published_stories_get_their_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
