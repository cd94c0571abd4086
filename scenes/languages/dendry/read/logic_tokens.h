/* The tokens of Dendry's logic. */
#pragma once

#include "scenes/languages/dendry/read/reader.h"

typedef enum {
    LOGIC_END,
    LOGIC_NAME,
    LOGIC_NUMBER,
    LOGIC_STRING,
    LOGIC_BOOLEAN,
    LOGIC_SCENE,
    LOGIC_AND,
    LOGIC_OR,
    LOGIC_NOT,
    LOGIC_IF,
    LOGIC_THEN,
    LOGIC_ELSE,
    LOGIC_EQUALS,
    LOGIC_COMPARE,
    LOGIC_MODIFY,
    LOGIC_ADD,
    LOGIC_MULTIPLY,
    LOGIC_OPEN,
    LOGIC_CLOSE,
    LOGIC_COMMA,
    LOGIC_SEMICOLON,
} LogicTokenKind;

typedef struct {
    LogicTokenKind kind;
    DrySlice text;
    Place place;
} LogicToken;

/* The tokens of the slice, of which the last is a LOGIC_END; or NULL after a mistake. */
GArray *dry_scan_logic(DryReader *reader, DrySlice slice);
