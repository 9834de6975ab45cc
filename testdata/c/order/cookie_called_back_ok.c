/* A callback computes an address from the pointer. That does not make its caller an allocator. */
#include <stdlib.h>

struct card { int line, power; };

void *board;
struct card *card;

static void close_board(void *cookie) { *((char *)cookie + 64) = 0; }
static void (*on_close)(void *) = close_board;
static void free_line(int line, void *cookie) { on_close(cookie); }

static void board_stop(void) { free_line(0, board); }
static void card_stop(void) { free_line(card->line, card); }
static void power_stop(void) { card->power = 0; }

void driver_shutdown(void)
{
    board_stop();
    card_stop();
    power_stop();
}
