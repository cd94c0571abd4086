/* Turns numbers into text and back as ECMAScript specifies, with nothing allocated. */
#pragma once

enum { JS_MOST_PLACES = 100, JS_DIGITS_ROOM = JS_MOST_PLACES + 28 };

/* Number::toString. The result is `room` or a constant. */
const char *js_digits(double number, char room[JS_DIGITS_ROOM]);
/* Number.prototype.toFixed, with 0 to JS_MOST_PLACES places. */
const char *js_fixed_digits(double number, int places, char room[JS_DIGITS_ROOM]);
/* The number of places that toFixed takes its argument for, or -1 where it would throw. */
int js_places(double argument);

/* Number(text), parseFloat(text) and parseInt(text). */
double js_read_number(const char *text);
double js_parse_float(const char *text);
double js_parse_int(const char *text);
