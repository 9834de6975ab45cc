/* The callback frees the pointer, so the function that calls it does. */
#include <stdlib.h>

struct card { int line, power; };

void *board;
struct card *card;

static void close_board(void *cookie) { free(cookie); }
static void (*on_close)(void *) = close_board;
static void free_line(int line, void *cookie) { on_close(cookie); }

static void board_stop(void) { free_line(0, board); }
static void card_stop(void) { free_line(card->line, card); }
static void power_stop(void) { card->power = 0; }

void driver_shutdown(void)
{
    board_stop();
    card_stop();
    power_stop(); // want c-destructor-order "`card`"
}
