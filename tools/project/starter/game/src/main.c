/* Left and right run, A jumps, up and down climb. */
#include "assets.h"
#include "gba.h"
#include "player.h"
#include "wire.h"

static const hw_level level = {start_lnd, start_alpha_grid, 0, 0};
static player hero;

static int clamp(int value, int most)
{
    return value < 0 ? 0 : value > most ? most : value;
}

int main(void)
{
    unsigned before = 0;
    int i;

    for (i = 0; i < 128; i++)
        OAM[4 * i] = OBJ_HIDDEN;
    for (i = 0; i < 8 * 16; i++)
        OBJ_VRAM[WIRE_TILES * 16 + i] = 0x1111;
    OBJ_PALETTE[1] = RGB(31, 31, 31);
    player_place(&hero, 48, 208);
    wire_draw(&level, 0, 0);
    DISPLAY_CONTROL = SHOW_SPRITES;

    for (;;) {
        const unsigned held = ~KEYS_UP & 0x3ff;
        if (hw_move(&level, &hero.body, player_control(&hero, held, held & ~before)) & (HW_FATAL | HW_OUTSIDE))
            player_place(&hero, 48, 208);
        before = held;

        const int x = hero.body.x >> HW_FRACTION, y = hero.body.y >> HW_FRACTION;
        const int view_x = clamp(x - SCREEN_WIDTH / 2, LEVEL_START_WIDTH - SCREEN_WIDTH);
        const int view_y = clamp(y - SCREEN_HEIGHT / 2, LEVEL_START_HEIGHT - SCREEN_HEIGHT);

        wait_for_vblank();
        wire_scroll(&level, view_x, view_y);
        wire_show(1, 1);
        OAM[0] = ((y - view_y) & 255) | 2 << 14, OAM[1] = ((x - view_x) & 511) | 2 << 14, OAM[2] = WIRE_TILES;
    }
}
