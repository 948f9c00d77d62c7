/* Left and right run, A jumps, up and down climb. */
#include "assets.h"
#include "gba.h"
#include "player.h"

#define SCREENBLOCK 31

static const hw_level level = {start_lnd, start_alpha_grid, 0, 0};
static const hw_background cave = CAVE_BACKGROUND;
static const hw_sprite hero_art = HERO_SPRITE;

static player hero;
static hw_animation animation;
static hw_view view;

static int clamp(int value, int most)
{
    return value < 0 ? 0 : value > most ? most : value;
}

static int hero_tag(void)
{
    if (hero.climbing)
        return HERO_TAG_CLIMB;
    if (!(hero.body.touched & HW_FLOOR))
        return HERO_TAG_JUMP;
    return hero.body.vx ? HERO_TAG_RUN : HERO_TAG_STAND;
}

/* Call it in the vertical blank. */
static void draw(void)
{
    const int x = (hero.body.x >> HW_FRACTION) + PLAYER_WIDTH / 2, y = (hero.body.y >> HW_FRACTION) + PLAYER_HEIGHT;
    const int view_x = clamp(x - SCREEN_WIDTH / 2, LEVEL_START_WIDTH - SCREEN_WIDTH);
    const int view_y = clamp(y - SCREEN_HEIGHT / 2, LEVEL_START_HEIGHT - SCREEN_HEIGHT);
    const int starts = !animation.sprite || animation.tag != hero_tag();

    hw_view_scroll(&view, view_x, view_y);
    BG_SCROLL_X(0) = view_x, BG_SCROLL_Y(0) = view_y;

    if (starts)
        hw_animation_start(&animation, &hero_art, hero_tag());
    if (starts || hw_animation_tick(&animation))
        hw_sprite_upload(&hero_art, animation.frame, OBJ_VRAM);
    const unsigned how = hero.facing_left ? HW_MIRRORED : 0;
    for (int i = hw_sprite_draw(&hero_art, animation.frame, x - view_x, y - view_y, how, 0, OAM, 128); i < 128; i++)
        OAM[4 * i] = OBJ_HIDDEN;
}

int main(void)
{
    unsigned before = 0;

    hw_background_load(&cave, VRAM, BG_PALETTE);
    hw_view_start(&view, &cave, VRAM + SCREENBLOCK * 1024, 0, 0, 0);
    BG_CONTROL(0) = SCREENBLOCK << 8;
    hw_load(OBJ_PALETTE, hero_pal, hero_pal_size, 0);
    player_place(&hero, 48, 208);

    for (;;) {
        const unsigned held = ~KEYS_UP & 0x3ff;
        if (hw_move(&level, &hero.body, player_control(&hero, &level, held, held & ~before)) & (HW_FATAL | HW_OUTSIDE))
            player_place(&hero, 48, 208);
        before = held;

        wait_for_vblank();
        draw();
        DISPLAY_CONTROL = SHOW_SPRITES | SHOW_BACKGROUND(0);
    }
}
