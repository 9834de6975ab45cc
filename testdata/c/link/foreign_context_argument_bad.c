/* A library's destroy takes the device first and the texture second, and a failed upload destroys the texture twice. */
#include <stddef.h>
#include <gfx.h>

struct sprite { gfx_device *device; gfx_texture *texture; };

static void sprite_unload(struct sprite *s)
{
    if (s->texture)
        gfx_texture_destroy(s->device, s->texture);
    s->texture = NULL;
}

static int sprite_upload(struct sprite *s, const void *pixels)
{
    s->texture = gfx_texture_create(s->device, 64, 64);
    if (!s->texture)
        return -1;
    if (gfx_texture_write(s->texture, pixels) != 0) {
        gfx_texture_destroy(s->device, s->texture);
        return -1;
    }
    return 0;
}

int sprite_load(struct sprite *s, const void *pixels)
{
    if (sprite_upload(s, pixels) == 0)
        return 0;
    sprite_unload(s); // want c-close-after-failed-init
    return -1;
}
