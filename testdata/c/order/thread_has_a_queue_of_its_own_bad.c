#include <pthread.h>
#include <stdlib.h>

struct queue {
	int *items;
};

struct client {
	pthread_t player;
	struct queue *audio;
};

static void *play(void *data)
{
	struct client *client = data;

	client->audio->items[0]++;
	return NULL;
}

int client_start(struct client *client) { return pthread_create(&client->player, NULL, play, client); }

void client_stop(struct client *client)
{
	free(client->audio->items);
	pthread_join(client->player, NULL); // want c-release-order
}
