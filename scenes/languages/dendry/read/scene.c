/* Reads a scene's properties and options, by a table that says what kind of value each property
 * has and where it is kept. */
#include "scenes/languages/dendry/read/reader.h"

#include <math.h>
#include <stddef.h>

typedef enum {
    TITLE,
    CONDITION,
    EXPRESSION,
    ACTION,
    WHOLE,
    COUNT, /* a whole number of 1 or more */
    NUMBER,
    DIFFICULTY,
    TRUTH, /* kept as a DryNumber */
    FLAG,  /* kept as a bool */
    WORDS,
    QUALITY,
    TAGS,
    GO_TO,
    GO_TO_REF,
    TARGET,
    JUMP,
    CALL,
    IGNORED,
    DOES_NOTHING,
    CRASHES,
} ValueKind;

typedef struct {
    const char *name;
    ValueKind kind;
    size_t offset;
} Known;

#define IN_ENTRY(member) offsetof(DryEntry, member)
#define IN_SCENE(member) offsetof(DryScene, member)

static const Known OF_ENTRY[] = {
    {"title", TITLE, IN_ENTRY(title)},
    {"subtitle", TITLE, IN_ENTRY(subtitle)},
    {"unavailable-subtitle", TITLE, IN_ENTRY(unavailable_subtitle)},
    {"view-if", CONDITION, IN_ENTRY(view_if)},
    {"choose-if", CONDITION, IN_ENTRY(choose_if)},
    {"order", WHOLE, IN_ENTRY(order)},
    {"priority", WHOLE, IN_ENTRY(priority)},
    {"frequency", NUMBER, IN_ENTRY(frequency)},
    {"frequency-var", CRASHES, 0},
    {0},
};

static const Known OF_SCENE[] = {
    {"on-arrival", ACTION, IN_SCENE(on_arrival)},
    {"on-display", ACTION, IN_SCENE(on_display)},
    {"on-departure", ACTION, IN_SCENE(on_departure)},
    {"call", CALL, IN_SCENE(call)},
    {"achievement", WORDS, IN_SCENE(achievement)},
    {"go-to", GO_TO, IN_SCENE(go_to)},
    {"go-to-ref", GO_TO_REF, IN_SCENE(go_to_ref)},
    {"set-jump", JUMP, IN_SCENE(set_jump)},
    {"set-root", FLAG, IN_SCENE(set_root)},
    {"game-over", TRUTH, IN_SCENE(game_over)},
    {"new-page", FLAG, IN_SCENE(new_page)},
    {"is-special", FLAG, IN_SCENE(is_special)},
    {"tags", TAGS, IN_SCENE(tags)},
    {"max-visits", COUNT, IN_SCENE(max_visits)},
    {"max-visits-var", EXPRESSION, IN_SCENE(max_visits_var)},
    {"count-visits-max", COUNT, IN_SCENE(count_visits_max)},
    {"min-choices", WHOLE, IN_SCENE(min_choices)},
    {"max-choices", WHOLE, IN_SCENE(max_choices)},
    {"is-hand", FLAG, IN_SCENE(is_hand)},
    {"max-cards", WHOLE, IN_SCENE(max_cards)},
    {"is-deck", FLAG, IN_SCENE(is_deck)},
    {"is-card", FLAG, IN_SCENE(is_card)},
    {"is-pinned-card", FLAG, IN_SCENE(is_pinned_card)},
    {"check-quality", QUALITY, IN_SCENE(check_quality)},
    {"broad-difficulty", DIFFICULTY, IN_SCENE(broad_difficulty)},
    {"narrow-difficulty", DIFFICULTY, IN_SCENE(narrow_difficulty)},
    {"difficulty-scaler", DIFFICULTY, IN_SCENE(difficulty_scaler)},
    {"difficulty-increment", DIFFICULTY, IN_SCENE(difficulty_increment)},
    {"check-success-go-to", TARGET, IN_SCENE(check_success)},
    {"check-failure-go-to", TARGET, IN_SCENE(check_failure)},
    {"go-sub", DOES_NOTHING, 0},
    {"go-sub-start", DOES_NOTHING, 0},
    {"go-sub-end", CRASHES, 0},
    {"signal", IGNORED, 0},
    {"style", IGNORED, 0},
    {"audio", IGNORED, 0},
    {"is-top", IGNORED, 0},
    {"card-image", IGNORED, 0},
    {"face-image", IGNORED, 0},
    {"set-bg", IGNORED, 0},
    {"set-music", IGNORED, 0},
    {"set-sprites", IGNORED, 0},
    {"set-sprite-styles", IGNORED, 0},
    {"set-top-left-style", IGNORED, 0},
    {"set-top-right-style", IGNORED, 0},
    {"set-bottom-left-style", IGNORED, 0},
    {"set-bottom-right-style", IGNORED, 0},
    {0},
};

/* The count that the engine keeps for a scene with max-visits-var. */
enum { VISITS_WITH_VARIABLE = 10000 };

static DryNumber read_count(DryReader *reader, const DryProperty *property) {
    DryNumber count = dry_read_whole(reader, property);
    if (count.is_given && count.value < 1)
        dry_error(reader, property->value.start, "\"%s\" must be 1 or more", property->name);
    return count;
}

/* The engine takes a word too, and its arithmetic then gives NaN. */
static DryNumber read_difficulty(DryReader *reader, const DryProperty *property) {
    const JsNode *value = dry_read_literal(reader, property);
    if (value->kind != JS_NODE_STRING)
        return (DryNumber){!isnan(value->number), isnan(value->number) ? 0 : value->number,
                           value->place};
    dry_warning(reader, property->value.start,
                "\"%s\" must be a plain number, or the check always fails", property->name);
    return (DryNumber){true, NAN, value->place};
}

static DryTarget *read_target(DryReader *reader, const DryProperty *property, bool may_have_dots) {
    DrySlice id = dry_read_id(reader, property->value, may_have_dots);
    return id.start ? dry_resolve(reader, id) : NULL;
}

/* The engine takes the id as a full one, and looks it up only in play. */
static DryTarget *read_call(DryReader *reader, const DryProperty *property) {
    DrySlice id = dry_read_id(reader, property->value, false);
    const char *name = id.start ? dry_copy(reader, id) : NULL;
    if (!name || dry_built_in(name) != DRY_TO_SCENE) return NULL;
    DryScene *scene = dry_find_scene(reader->game, name);
    DryTarget *target = ARENA_NEW(reader->arena, DryTarget);
    *target = (DryTarget){scene ? DRY_TO_SCENE : DRY_TO_MISSING, scene, name,
                          .place = dry_place(reader, id.start)};
    if (scene) return target;
    dry_warning(reader, id.start, "no scene has the full id \"%.*s\", so this call crashes Dendry",
                DRY_QUOTE(id));
    dry_suggest_scene(reader, name);
    return target;
}

static void read_value(DryReader *reader, const DryProperty *property, ValueKind kind, void *to) {
    DrySlice value = property->value;
    switch (kind) {
    case TITLE: *(DryText **)to = dry_read_title(reader, value); break;
    case CONDITION:
        *(DryCode **)to = dry_read_value(reader, value, (DryUse){DRY_CONDITION, true, true});
        break;
    case EXPRESSION:
        *(DryCode **)to = dry_read_value(reader, value, (DryUse){DRY_EXPRESSION, false, false});
        break;
    case ACTION: *(DryCode **)to = dry_read_action(reader, value); break;
    case WHOLE: *(DryNumber *)to = dry_read_whole(reader, property); break;
    case COUNT: *(DryNumber *)to = read_count(reader, property); break;
    case NUMBER: *(DryNumber *)to = dry_read_number(reader, property); break;
    case DIFFICULTY: *(DryNumber *)to = read_difficulty(reader, property); break;
    case TRUTH: *(DryNumber *)to = dry_read_truth(reader, property); break;
    case FLAG: *(bool *)to = dry_read_truth(reader, property).value != 0; break;
    case WORDS:
        if (value.start < value.end) *(const char **)to = dry_copy_line(reader, value);
        break;
    case QUALITY: *(const char **)to = dry_read_quality_name(reader, value); break;
    case TAGS: *(const char ***)to = dry_read_tags(reader, property); break;
    case GO_TO:
    case GO_TO_REF: *(DryTarget **)to = dry_read_go_to(reader, property, kind == GO_TO_REF); break;
    case TARGET:
    case JUMP: *(DryTarget **)to = read_target(reader, property, kind == TARGET); break;
    case CALL: *(DryTarget **)to = read_call(reader, property); break;
    case IGNORED: break;
    case DOES_NOTHING:
        dry_warning(reader, property->at, "\"%s\" is unfinished in Dendry, and does nothing",
                    property->name);
        break;
    case CRASHES:
        dry_error(reader, property->at, "\"%s\" is unfinished in Dendry, and crashes it in play",
                  property->name);
        break;
    }
}

static bool read_if_known(DryReader *reader, const DryProperty *property, const Known *table,
                          void *owner) {
    for (const Known *known = table; known->name; known++) {
        if (!g_str_equal(known->name, property->name)) continue;
        read_value(reader, property, known->kind, (char *)owner + known->offset);
        return true;
    }
    return false;
}

/* `scene` is NULL for an option's. */
static void read_properties(DryReader *reader, const DryProperty *first, DryEntry *entry,
                            DryScene *scene) {
    for (const DryProperty *property = first; property; property = property->next) {
        if (read_if_known(reader, property, OF_ENTRY, entry) ||
            (scene && read_if_known(reader, property, OF_SCENE, scene)))
            continue;
        const char *names[G_N_ELEMENTS(OF_ENTRY) + G_N_ELEMENTS(OF_SCENE)] = {0}, **end = names;
        for (const Known *known = OF_ENTRY; known->name; known++) *end++ = known->name;
        for (const Known *known = OF_SCENE; scene && known->name; known++) *end++ = known->name;
        dry_refuse_property(reader, property, scene ? "a scene" : "an option", names);
    }
}

static DryOption *read_option(DryReader *reader, const DryWrittenOption *written) {
    DryOption *option = ARENA_NEW(reader->arena, DryOption);
    DrySlice name = {written->id.start + 1, written->id.end};
    option->place = dry_place(reader, written->id.start);
    if (*written->id.start == '#')
        option->tag = dry_copy(reader, name);
    else
        option->target = dry_resolve(reader, name);
    read_properties(reader, written->properties, &option->entry, NULL);
    return option;
}

static void settle_visits(DryReader *reader, DryScene *scene) {
    if (!scene->count_visits_max.is_given) scene->count_visits_max = scene->max_visits;
    if (scene->max_visits.is_given && scene->count_visits_max.value < scene->max_visits.value)
        diagnose_error(reader->diagnostics, scene->count_visits_max.place,
                       "\"count-visits-max\" cannot be less than \"max-visits\"");
    if (scene->max_visits_var)
        scene->count_visits_max =
            (DryNumber){true, VISITS_WITH_VARIABLE, scene->max_visits_var->place};
}

void dry_read_scene(DryReader *reader, const DrySection *section) {
    static const char *no_tags[] = {NULL};
    DryScene *scene = reader->scene = section->scene;
    scene->tags = no_tags;
    read_properties(reader, section->properties, &scene->entry, scene);
    settle_visits(reader, scene);
    scene->text = dry_read_paragraphs(reader, section->text);
    DryOption **end = &scene->options;
    for (const DryWrittenOption *option = section->options; option; option = option->next) {
        *end = read_option(reader, option);
        end = &(*end)->next;
    }
    reader->scene = NULL;
}
