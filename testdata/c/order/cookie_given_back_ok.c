/* The callee only compares its pointer. That a caller computed an address from it does not make the callee an allocator. */
#include <stdlib.h>

struct card { int line, power; };

static void *cookies[4];
void *board;
struct card *card;

static void free_line(int line, void *cookie)
{
    if (cookies[line] == cookie)
        cookies[line] = NULL;
}

static void board_stop(void) { free_line(*(int *)((char *)board + 64), board); }
static void card_stop(void) { free_line(card->line, card); }
static void power_stop(void) { card->power = 0; }

void driver_shutdown(void)
{
    board_stop();
    card_stop();
    power_stop();
}
