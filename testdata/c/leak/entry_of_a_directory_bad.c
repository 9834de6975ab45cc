#include <dirent.h>
#include <stddef.h>

const char *last_name;

int list(const char *path)
{
    DIR *folder = opendir(path);
    struct dirent *entry;

    if (!folder)
        return -1;
    while ((entry = readdir(folder)))
        last_name = entry->d_name;
    last_name = NULL;
    return 0; // want c-leak
}
