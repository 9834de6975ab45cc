#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

int claim(const char *path, int shared)
{
    int fd = open(path, O_RDWR);

    if (fd < 0)
        return -1;
    if (shared) {
        close(fd);
        return 0;
    }
    if (flock(fd, LOCK_EX) < 0) {
        close(fd);
        return -1;
    }
    return 0;
}

int run_alone(const char *path)
{
    int fd = open(path, O_RDWR);

    if (fd < 0 || flock(fd, LOCK_EX) < 0)
        _exit(1);
    return -1;
}
