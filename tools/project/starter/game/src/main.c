/* Left and right run, A jumps, up and down climb. */
#include "assets.h"
#include "gba.h"
#include "player.h"

#define START_X 48 /* where the hero's feet start, in pixels */
#define START_Y 208

static const hw_level level = {.bank = start_lnd, .grid = start_alpha_grid};
static const hw_sprite hero_art = HERO_SPRITE;

static hw_stage stage;
static player hero;
static hw_instance hero_instance;

static int hero_tag(void)
{
    if (hero.climbing)
        return HERO_TAG_CLIMB;
    if (!(hero.body.touched & HW_FLOOR))
        return HERO_TAG_JUMP;
    return hero.body.vx ? HERO_TAG_RUN : HERO_TAG_STAND;
}

static void move_hero(unsigned held, unsigned pressed)
{
    const unsigned how = player_control(&hero, &level, held, pressed);
    const unsigned touched = hw_move(&level, &hero.body, how);

    if (touched & (HW_FATAL | HW_OUTSIDE))
        player_place(&hero, START_X, START_Y);
}

static void show_hero(void)
{
    const int feet_x = (hero.body.x >> HW_FRACTION) + PLAYER_WIDTH / 2;
    const int feet_y = (hero.body.y >> HW_FRACTION) + PLAYER_HEIGHT;

    hw_camera_follow(&stage, feet_x, feet_y);
    hw_play(&hero_instance, &hero_art, hero_tag());
    hero_instance.how = hero.facing_left ? HW_MIRRORED : 0;
    hw_show(&stage, &hero_instance, feet_x, feet_y);
}

int main(void)
{
    unsigned held_before = 0;

    /* ROM starts at its slowest, which every flash cart can meet. To go faster, call use_fast_rom() here. */
    hw_scene_load(&stage, &cave_scene);
    player_place(&hero, START_X, START_Y);

    for (;;) {
        const unsigned held = keys_held();
        move_hero(held, held & ~held_before);
        held_before = held;
        show_hero();

        wait_for_vblank();
        hw_commit(&stage);
    }
}
