/* Checks a results file that has no checksums, by what it says more than once. */
#pragma once

#include "analysis/file/hdf.h"
#include "analysis/file/results.h"

/* The results and rows are the file's own. If its parts disagree, the file fails. */
void cross_check_results(Hdf *hdf, const Results *results, const Rows *rows);
