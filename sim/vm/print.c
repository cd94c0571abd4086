#include "sim/vm/print.h"

#include "sim/vm/entities.h"
#include "sim/vm/heap.h"

#include <string.h>

/* Stories want "3.33 cows", not seventeen digits. */
static bool print_number(Formatter *formatter, double number) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    double size = fabs(number);
    const char *format = size >= 1e15 || size < 0.1 ? "%.3g" : "%.2f";
    g_ascii_formatd(text, sizeof text, format, number + 0.0);
    if (format[3] == 'f') {
        char *end = text + strlen(text);
        while (end[-1] == '0') end--;
        end[end[-1] == '.' ? -1 : 0] = '\0';
    }
    return print_text(formatter, text);
}

static bool print_list(Formatter *formatter, const Game *game, Value value) {
    List list;
    list_view(game, value, &list);
    for (uint32_t i = 0; i < list.length; i++) {
        const char *between = i == 0 ? "" : i + 1 < list.length ? ", " : " and ";
        if (!print_text(formatter, between) || !print_value(formatter, game, list.members[i]))
            return false;
    }
    return true;
}

static bool print_entity(Formatter *formatter, const Game *game, Value entity) {
    const Entities *entities = &game->program->entities;
    Value name = game->slots[entities->names + entity_row(game, entity)];
    if (value_is_text(name) || value_is(name, TAG_SYMBOL))
        return print_text(formatter, heap_text(game, name));
    int32_t kind = entities->row_kinds[value_row(entity)];
    return print_text(formatter, kind < 0 ? "thing" : entities->kinds[kind].name) &&
           print_text(formatter, " ") &&
           print_number(formatter, (uint32_t)(entity.bits >> ENTITY_ROW_BITS));
}

bool print_value(Formatter *formatter, const Game *game, Value value) {
    if (value_is_number(value)) return print_number(formatter, value.number);
    if (value_is_list(value)) return print_list(formatter, game, value);
    if (value_is(value, TAG_ENTITY)) return print_entity(formatter, game, value);
    if (value_is(value, TAG_SCRIPT)) {
        int32_t scene = (int32_t)value_index(value);
        return print_text(formatter, catalog_item(game->program->catalog, ITEM_SCENE, scene)->id);
    }
    if (value_is(value, TAG_SINGLE)) return print_typed(formatter, NULL, value);
    return print_text(formatter, heap_text(game, value));
}
