/* What the host does when the story tells it something: the manifest's `host: on:`. Each entry is
 * an effect, which the compiler treats as a function with a name that nobody can write. This file
 * reads their keys, finds the effect for a message, and turns the message into a call of it. */
#pragma once

#include "scenes/ast/ast.h"

typedef enum {
    MESSAGE_CALL,    /* the name of an external function */
    MESSAGE_COMMAND, /* a command, in a language that has them */
    MESSAGE_LINE,    /* a line of text, which is a command if it starts with a marker */
    MESSAGE_TAG,     /* without its # */
    MESSAGE_END,     /* the story has stopped; it has no text */
} MessageKind;

/* In a message's text, this stands for a value that is only known in play. */
#define MESSAGE_VALUE '\x01'

typedef struct HostEffect {
    const FunctionEntry *entry;
    Name function;
    const char *marker; /* what its key starts with: "", "#", ">>>" and so on */
    const char *word;   /* the name that follows, folded */
    Expr *parameters;   /* each a name, or name = default */
    int parameter_count;
    bool may_leave; /* it may go to a scene or end the game */
    bool is_used;   /* the story has such a message */
    struct HostEffect *next;
} HostEffect;

/* Fills in `ast->effects`, before any language is read. */
void host_effects_read(Ast *ast);
/* The effect of a message, which is marked as used; or NULL. */
HostEffect *host_effect_for(const Ast *ast, MessageKind kind, const char *text);
/* The effect that an expression from host_effect_call calls, or else NULL. */
const HostEffect *host_effect_called(const Ast *ast, const Expr *call);
/* A call of the effect with the words of the message as its arguments. The message's values are
 * read from the names that host_value_name gives, which the caller must bind. */
Expr *host_effect_call(Ast *ast, const HostEffect *effect, const char *text, Place place);
/* The same for a message that is nothing but so many values. */
Expr *host_effect_call_with(Ast *ast, const HostEffect *effect, int values, Place place);
/* Puts the values, of Expr, into such a call, for a caller that binds no names. */
void host_effect_fill(Expr *call, const GPtrArray *values);
const char *host_value_name(Arena *arena, int position);
/* Whether the name is written in some effect, or in a function that one could call. */
bool host_effects_mention(const Ast *ast, const char *name);
/* Warns of each effect that nothing in the story has asked for. */
void host_effects_report_unused(const Ast *ast);
