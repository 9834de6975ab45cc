/* The callee steps back from its pointer to a header, as an allocator does. */
#include <stdlib.h>

struct card { int line, power; };

static void *spare[4];
void *board;
struct card *card;

static void free_block(int pool, void *block) { spare[pool] = (char *)block - 16; }

static void board_stop(void) { free_block(0, board); }
static void card_stop(void) { free_block(card->line, card); }
static void power_stop(void) { card->power = 0; }

void driver_shutdown(void)
{
    board_stop();
    card_stop();
    power_stop(); // want c-destructor-order "`card`"
}
