#include <stdio.h>

int count_lines(const char *path)
{
    char line[80];
    int count = 0;
    FILE *file = fopen(path, "r");

    if (!file)
        return -1;
    if (!fgets(line, sizeof(line), file)) {
        fclose(file);
        return -1;
    }
    while (fgets(line, sizeof(line), file))
        count++;
    fclose(file);
    return count;
}
