/* Cuts a property's value into runs of logic and {! blocks !}, and has each parsed as a DryCode. */
#include "scenes/languages/dendry/read/reader.h"

static DryCode *add_code(DryReader *reader, DrySlice written, Place place, JsNode *body) {
    if (!body) return NULL;
    DryCode *code = ARENA_NEW(reader->arena, DryCode);
    code->body = body;
    code->is_logic = !dry_starts_with(written, "{!");
    code->source = code->is_logic ? dry_copy_line(reader, written) : dry_copy(reader, written);
    code->place = place;
    code->scene = reader->scene;
    *reader->code_end = code;
    reader->code_end = &code->next_in_game;
    return code;
}

/* The slice includes the brackets. */
static DryCode *read_block(DryReader *reader, DrySlice block) {
    Place place = dry_place(reader, block.start);
    DrySlice inside = {block.start + 2, block.end - 2};
    JsNode *body = js_parse(dry_copy(reader, inside), (size_t)(inside.end - inside.start),
                            dry_place(reader, inside.start), reader->arena, reader->diagnostics);
    return add_code(reader, block, place, body);
}

static DryCode *read_logic(DryReader *reader, DrySlice logic, DryUse use) {
    Place place = dry_place(reader, logic.start);
    return add_code(reader, logic, place, dry_parse_logic(reader, logic, use));
}

/* The first whole block in the slice; absent if there is none. */
static DrySlice first_block(DrySlice slice) {
    const char *open = dry_find(slice, "{!");
    const char *close = open ? dry_find((DrySlice){open + 2, slice.end}, "!}") : NULL;
    return close ? (DrySlice){open, close + 2} : (DrySlice){0};
}

DryCode *dry_read_action(DryReader *reader, DrySlice slice) {
    DryCode *first = NULL, **end = &first;
    while (slice.start < slice.end && !diagnostics_hopeless(reader->diagnostics)) {
        DrySlice block = first_block(slice);
        DrySlice logic = dry_trim((DrySlice){slice.start, block.start ? block.start : slice.end});
        if (logic.start < logic.end)
            *end = read_logic(reader, logic, (DryUse){DRY_ACTION, .has_relative_ids = true});
        if (*end) end = &(*end)->next;
        if (!block.start) break;
        DrySlice inside = dry_trim((DrySlice){block.start + 2, block.end - 2});
        if (inside.start < inside.end) *end = read_block(reader, block);
        if (*end) end = &(*end)->next;
        slice.start = block.end;
    }
    return first;
}

DryCode *dry_read_value(DryReader *reader, DrySlice slice, DryUse use) {
    slice = dry_trim(slice);
    DrySlice block = first_block(slice);
    if (!block.start) return read_logic(reader, slice, use);
    if (block.start == slice.start && block.end == slice.end) return read_block(reader, block);
    dry_error(reader, block.start == slice.start ? block.end : block.start,
              "%s is either logic or one {! block !}, and cannot mix them",
              use.kind == DRY_CONDITION ? "a condition" : "a value");
    return NULL;
}
