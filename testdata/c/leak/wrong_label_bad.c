#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

int copy_head(const char *path, int out)
{
    int status = -1, fd;
    char *block = malloc(512);

    if (!block)
        goto done;
    fd = open(path, O_RDONLY);
    if (fd < 0)
        goto free_block;
    if (read(fd, block, 512) != 512)
        goto free_block;
    if (write(out, block, 512) != 512)
        goto close_fd;
    status = 0;
close_fd:
    close(fd);
free_block:
    free(block);
done:
    return status; // want c-leak "`fd` is leaked"
}
