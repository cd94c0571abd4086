/* The words in which stories count their time. */
#pragma once

/* The unit that is a word of a variable's name, in the singular: "day" for days_gone or currentDay.
 * NULL if there is none. */
const char *time_unit_in(const char *name);
