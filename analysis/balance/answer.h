/* A finished balance in each form of answer. All of them put the worst scenes first. */
#pragma once

#include "analysis/balance/balance.h"
#include "analysis/report/page.h"

/* Unless `all`, it leaves out the scenes that need no attention. */
void balance_print(const Balance *balance, bool all, int width, FILE *out);
void balance_print_csv(const Balance *balance, FILE *out);
json_t *balance_to_json(const Balance *balance);
Page *balance_page(const Balance *balance);
