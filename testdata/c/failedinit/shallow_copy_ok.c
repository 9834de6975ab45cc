#include <stdlib.h>
#include <string.h>

struct route { char *host, *path; int port; };

static void route_free(struct route *r)
{
	free(r->host);
	free(r->path);
	free(r);
}

struct route *route_clone(const struct route *from)
{
	struct route *r = malloc(sizeof(*r));

	if (!r)
		return NULL;
	memcpy(r, from, sizeof(*r));
	r->path = NULL;
	r->host = strdup(from->host);
	if (!r->host) {
		route_free(r);
		return NULL;
	}
	r->path = strdup(from->path);
	return r;
}

struct route *route_with_port(const struct route *from, int port)
{
	struct route *r = malloc(sizeof(*r));

	if (!r)
		return NULL;
	*r = *from;
	r->host = r->path = NULL;
	if (!(r->path = strdup(from->path)))
		goto fail;
	r->host = strdup(from->host);
	r->port = port;
	return r;
fail:
	route_free(r);
	return NULL;
}

int enlist(struct route *r);

/* It takes the parts of its argument over, whether or not it fails. */
struct route *route_adopt(struct route *parts)
{
	struct route *r = malloc(sizeof(*r));

	if (!r)
		abort();
	*r = *parts;
	if (enlist(r) < 0) {
		route_free(r);
		return NULL;
	}
	return r;
}
