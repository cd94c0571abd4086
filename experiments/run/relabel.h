/* Restores the labels of results that no checksum vouches for. */
#pragma once

#include "analysis/file/results.h"

/* The catalog is what the results' own scripts compile to. */
void relabel(Results *results, const Catalog *right);
