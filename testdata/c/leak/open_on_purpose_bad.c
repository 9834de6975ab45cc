#include <fcntl.h>
#include <unistd.h>

int open_fifo(const char *path)
{
    int reader = open(path, O_RDONLY), writer;

    if (reader < 0)
        return -1;
    writer = open(path, O_WRONLY);
    if (writer < 0) {
        return -1; // want c-leak
    }
    if (fcntl(reader, F_SETFL, 0) < 0) {
        close(writer);
        close(reader);
        return -1;
    }
    return reader;
}
