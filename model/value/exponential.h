/* Powers and logarithms that give the same bits on every system, which the C library's do not. A
 * result is less than one unit in the last place from the true one, so it is exact whenever the
 * true one can be held. It is not finite if an argument is not, or if there is no such number. */
#pragma once

double portable_exp(double x);
double portable_log(double x);
double portable_log_to_base(double x, double base);
/* 0 to the power of 0 is 1. */
double portable_pow(double x, double y);
/* As C's pow, which also has answers for zeros, infinities and NaNs. */
double portable_pow_of_any(double x, double y);

/* The exact product less the rounded one, if neither overflows or underflows. */
double product_error(double a, double b);
