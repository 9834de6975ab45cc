#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct job { int kind; };
void *work(void *);

int post(int pipe_end, char *slot, int way)
{
    pthread_t thread;
    struct job *job = malloc(sizeof(*job));

    if (!job)
        return -1;
    if (way == 0)
        return write(pipe_end, &job, sizeof(job)) < 0 ? -1 : 0;
    if (way == 1) {
        memcpy(slot, &job, sizeof(job));
        return -2;
    }
    if (way == 2)
        return pthread_create(&thread, NULL, work, job) ? -1 : -3;
    return -1; // want c-leak "`job` is leaked"
}
