/* Stands in for Excel or h5py in system.sh: it keeps a file open until its own input ends. */
#include <stdio.h>

int main(int count, char **words) {
    /* The file cannot be opened in the moment when it is being replaced. */
    FILE *file = NULL;
    for (int tries = 0; count == 2 && !file && tries < 1000; tries++) file = fopen(words[1], "rb");
    if (!file) return 1;
    puts("holding");
    fflush(stdout);
    while (getchar() != EOF) continue;
    return fclose(file);
}
