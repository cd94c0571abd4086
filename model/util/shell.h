/* Quotes the words of the commands that sagasim suggests, so that they can be pasted. */
#pragma once

/* `text` as one word of the user's shell, always in quotes. The caller frees it. */
char *shell_quote(const char *text);
