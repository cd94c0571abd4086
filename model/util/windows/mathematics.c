/* Takes the place of the C library's functions that are unfit on Windows. MinGW's pow multiplies
 * its way to a whole power, so that pow(10, -5) is not 1e-5, and its round takes the number just
 * below a half up to 1. log10 would be that of whichever msvcrt.dll the system has. Studies round
 * their settings with these three, where one bit can change a digit. */
#include "model/value/exponential.h"

#include <math.h>

double pow(double x, double y) { return portable_pow_of_any(x, y); }

double log10(double x) {
    if (x == 0) return -HUGE_VAL;
    return x == HUGE_VAL ? x : portable_log_to_base(x, 10);
}

double round(double x) {
    double whole = trunc(x);
    return fabs(x - whole) >= 0.5 ? whole + copysign(1, x) : whole;
}
