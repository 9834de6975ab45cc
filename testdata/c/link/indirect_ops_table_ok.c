/* The counter is read before the codec's destroy frees the codec. */
#include <stdio.h>
#include <stdlib.h>

struct codec;
struct codec_ops { const char *name; void (*destroy)(struct codec *); };
struct codec { const struct codec_ops *ops; char *window; char *table; long bytes; };

static void raw_destroy(struct codec *c) { free(c); }
static void rle_destroy(struct codec *c) { free(c->window); free(c); }
static void hex_destroy(struct codec *c) { free(c->table); free(c); }
static void url_destroy(struct codec *c) { free(c->table); free(c->window); free(c); }
static void rot_destroy(struct codec *c) { fflush(stdout); free(c); }

static const struct codec_ops codecs[] = {
    { "raw", raw_destroy }, { "rle", rle_destroy }, { "hex", hex_destroy }, { "url", url_destroy }, { "rot", rot_destroy },
};

long codec_finish(struct codec *c)
{
    long bytes = c->bytes;

    c->ops->destroy(c);
    return bytes;
}

int run(int argc, char **argv)
{
    struct codec *c = calloc(1, sizeof(*c));

    if (!c)
        return 1;
    c->ops = &codecs[argc % 5];
    printf("%ld\n", codec_finish(c));
    return 0;
}
