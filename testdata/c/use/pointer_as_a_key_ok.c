#include <stdlib.h>

struct request {
	int id;
};

void queue_remove();
void queue_append();

void cancel(void *queue, struct request *request)
{
	free(request);
	queue_remove(queue, request); // held back by c-lookup-key
}
