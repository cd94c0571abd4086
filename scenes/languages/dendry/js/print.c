/* Prints a syntax tree as JavaScript, from a template for each kind of node. */
#include "scenes/languages/dendry/js/nodes.h"

/* In a template, A to D are the children, T is the text and Q the text in quotes. L is the list
 * with commas and S the list with spaces. I is A as the head of a loop, with no semicolon. */
static const char *template_of(const JsNode *node) {
    switch (node->kind) {
    case JS_NODE_NUMBER: return "N";
    case JS_NODE_STRING: return "Q";
    case JS_NODE_BOOLEAN: return node->number != 0 ? "true" : "false";
    case JS_NODE_NULL: return "null";
    case JS_NODE_REGEX: return "/T/F";
    case JS_NODE_NAME: return "T";
    case JS_NODE_ARRAY: return "[L]";
    case JS_NODE_OBJECT: return "{L}";
    case JS_NODE_PROPERTY: return node->a->kind == JS_NODE_STRING ? "A: B" : "[A]: B";
    case JS_NODE_SPREAD: return "...A";
    case JS_NODE_FUNCTION: return node->number != 0 ? "((L) => A)" : "(function T(L) A)";
    case JS_NODE_MEMBER: return node->is_optional ? "A?.[B]" : "A[B]";
    case JS_NODE_CALL: return node->is_optional ? "A?.(L)" : "A(L)";
    case JS_NODE_NEW: return "(new A(L))";
    case JS_NODE_UNARY: return "(T A)";
    case JS_NODE_UPDATE: return node->number != 0 ? "(TA)" : "(AT)";
    case JS_NODE_BINARY:
    case JS_NODE_ASSIGN: return "(A T B)";
    case JS_NODE_CONDITION: return "(A ? B : C)";
    case JS_NODE_SEQUENCE: return "(L)";
    case JS_NODE_QUALITY: return "quality(Q)";
    case JS_NODE_VISITS: return "visits(Q)";
    case JS_NODE_EXPRESSION: return "A;";
    case JS_NODE_DECLARE: return node->b ? "T A = B;" : "T A;";
    case JS_NODE_BLOCK: return node->number != 0 ? "S" : "{S}";
    case JS_NODE_IF: return node->c ? "if (A) B else C" : "if (A) B";
    case JS_NODE_FOR: return "for (I; B; C) D";
    case JS_NODE_DO: return "do D while (B);";
    case JS_NODE_FOR_OF: return "for (I of B) D";
    case JS_NODE_FOR_IN: return "for (I in B) D";
    case JS_NODE_SWITCH: return "switch (A) {S}";
    case JS_NODE_CASE: return node->a ? "case A: S" : "default: S";
    case JS_NODE_LABELLED: return "T: A";
    case JS_NODE_BREAK: return node->text ? "break T;" : "break;";
    case JS_NODE_CONTINUE: return node->text ? "continue T;" : "continue;";
    case JS_NODE_RETURN: return node->a ? "return A;" : "return;";
    case JS_NODE_THROW: return "throw A;";
    case JS_NODE_TRY:
        if (!node->c) return "try A finally D";
        if (node->b) return node->d ? "try A catch (B) C finally D" : "try A catch (B) C";
        return node->d ? "try A catch C finally D" : "try A catch C";
    case JS_NODE_UNSUPPORTED: return "unsupported(Q)";
    }
    return "";
}

static void print_quoted(GString *out, const char *text) {
    g_string_append_c(out, '"');
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            g_string_append_printf(out, "\\%c", *text);
        else if (g_ascii_iscntrl(*text))
            g_string_append_printf(out, "\\x%02x", *text);
        else
            g_string_append_c(out, *text);
    }
    g_string_append_c(out, '"');
}

static void print(GString *out, const JsNode *node) {
    if (!node) return;
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    for (const char *at = template_of(node); *at; at++) {
        switch (*at) {
        case 'A': print(out, node->a); break;
        case 'B': print(out, node->b); break;
        case 'C': print(out, node->c); break;
        case 'D': print(out, node->d); break;
        case 'I':
            print(out, node->a);
            if (out->str[out->len - 1] == ';') g_string_truncate(out, out->len - 1);
            break;
        case 'T': g_string_append(out, node->text ? node->text : ""); break;
        case 'F': g_string_append(out, node->flags); break;
        case 'Q': print_quoted(out, node->text); break;
        case 'N': g_string_append(out, g_ascii_dtostr(digits, sizeof digits, node->number)); break;
        case 'L':
        case 'S':
            for (const JsNode *item = node->list; item; item = item->next) {
                print(out, item);
                if (item->next) g_string_append(out, *at == 'L' ? ", " : " ");
            }
            break;
        default: g_string_append_c(out, *at);
        }
    }
}

char *js_print(const JsNode *node) {
    GString *out = g_string_new(NULL);
    print(out, node);
    return g_string_free(out, FALSE);
}
