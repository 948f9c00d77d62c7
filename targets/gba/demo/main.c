/* The playable demo of `halfword rom`. It shows each room as a scene, under a view of its lines. */
#include "demo.h"
#include "gba.h"
#include "hud.h"
#include "player.h"
#include "wire.h"

/* The scenes reserve these objects and tiles, and WIRE_BANK. The box's tiles are free when there is no actor. */
enum { HUD_OBJECT = 0, BOX_OBJECT = HUD_OBJECTS, WIRE_OBJECT = BOX_OBJECT + 1 };
enum { HUD_TILE = WIRE_TILES, BOX_TILE = HUD_TILE + HUD_TILES };

/* At the top of EWRAM, where a test or a debugger can watch it. */
#define STATUS ((volatile struct { int32_t x, y, touched, world, room, deaths, cycles; } *)0x0203ff00)

extern const int32_t __rom_end[]; /* the offset of the contents, in bytes from here */

#define OBJ_TALL 0x8000   /* attribute 0 */
#define OBJ_FLIP_X 0x1000 /* attribute 1 */
#define TILE_WORDS 8

#define FOOTPRINT 6       /* pixels on a side */
#define BLINK_BIT 4       /* of the count of frames */
#define MEAN_FRAMES 16    /* a figure that changed with every frame could not be read */
#define BOX_FILL (WIRE_BANK * PALETTE_BANK_COLOURS + 12)
#define BOX_EDGE (WIRE_BANK * PALETTE_BANK_COLOURS + 13)

static const demo_contents *demo;
static const demo_room *current;
static hw_level level;
static hw_stage stage;
static player hero;
static hw_instance actor;
static int world;
static int deaths;
static int lines_hidden;

/* Return where a view starts along one axis: centred on a point, but within the level. */
static int view_start(int centre, int screen_side, int level_side)
{
    int start = (centre >> HW_FRACTION) - screen_side / 2;

    if (start > level_side - screen_side)
        start = level_side - screen_side;
    return start < 0 ? 0 : start;
}

/* A level need not be the size of its art, so hw_camera_follow would stop at the wrong edges. */
static void follow_hero(void)
{
    const int x = view_start(hero.body.x + hero.body.width / 2, SCREEN_WIDTH, current->width);
    const int y = view_start(hero.body.y + hero.body.height / 2, SCREEN_HEIGHT, current->height);

    hw_camera_move(&stage, x, y);
}

/* Load the current world's scene, and draw its lines anew. */
static void show_world(void)
{
    hw_scene_load(&stage, current->scenes[world]);
    follow_hero();
    wire_draw(&level, stage.x, stage.y);
}

/* Seen from above, only the feet take up room. */
static void stand_on_map(void)
{
    const int x = current->has_start ? current->start_x : current->width / 2;
    const int y = current->has_start ? current->start_y : current->height / 2;

    hero.body.width = HW_PIXELS(FOOTPRINT);
    hero.body.height = HW_PIXELS(FOOTPRINT);
    hero.body.x = HW_PIXELS(x - FOOTPRINT / 2);
    hero.body.y = HW_PIXELS(y - FOOTPRINT / 2);
}

static unsigned walk_on_map(unsigned held)
{
    const int across = key_axis(held, KEY_LEFT, KEY_RIGHT);
    const int down = key_axis(held, KEY_UP, KEY_DOWN);

    hero.body.vx = across * HW_PIXELS(1);
    hero.body.vy = down * HW_PIXELS(1);
    if (across)
        hero.facing_left = across < 0;
    return HW_FLY;
}

static void place_hero(void)
{
    player_place(&hero, current->start_x, current->start_y);
    if (current->from_above)
        stand_on_map();
    else if (!current->has_start || !hw_fits(&level, &hero.body))
        player_place_anywhere(&hero, &level, HW_LINE_ALPHA);
}

static void begin(int number)
{
    current = &demo->rooms[number];
    world = 0;
    level.bank = current->bank;
    level.grid = current->grids[world];
    place_hero();
    show_world();
}

/* Without a sprite, the actor is a box with an eye, two tiles wide. Each digit is a pixel: c is BOX_FILL and d is
 * BOX_EDGE, with the leftmost last. */
static void load_box(void)
{
    volatile uint32_t *tiles = (volatile uint32_t *)OBJ_TILE_VRAM(BOX_TILE);

    for (int y = 0; y < PLAYER_HEIGHT; y++) {
        volatile uint32_t *left = tiles + y / 8 * 2 * TILE_WORDS + y % 8;
        volatile uint32_t *right = left + TILE_WORDS;
        const int has_eye = y >= 6 && y < 10;

        if (y == 0 || y == PLAYER_HEIGHT - 1) {
            *left = 0xdddddddd;
            *right = 0xdddddddd;
        } else {
            *left = 0xcccccccd;
            *right = has_eye ? 0xdccddccc : 0xdccccccc;
        }
    }
    OBJ_PALETTE[BOX_EDGE] = RGB(31, 31, 31);
}

static int current_action(void)
{
    if (hero.climbing)
        return CLIMB;
    if (current->from_above)
        return hero.body.vx || hero.body.vy ? RUN : STAND;
    if (!(hero.body.touched & HW_FLOOR))
        return JUMP;
    return hero.body.vx ? RUN : STAND;
}

static int feet_x(void)
{
    return (hero.body.x + hero.body.width / 2) >> HW_FRACTION;
}

static int feet_y(void)
{
    return (hero.body.y + hero.body.height) >> HW_FRACTION;
}

static void show_actor(unsigned frame)
{
    const demo_actor *art = &demo->actor;
    const int action = current_action();
    const int rests_on_ladder = action == CLIMB && !hero.body.vy;
    const int blinks = (hero.body.touched & HW_PAINFUL) && (frame & BLINK_BIT);
    const int x = feet_x() - (hero.facing_left ? art->mirrored_feet_x : art->feet_x);

    hw_play(&actor, &art->sprite, art->tags[action]);
    actor.how = (hero.facing_left ? HW_MIRRORED : 0) | (rests_on_ladder ? HW_PAUSED : 0);
    if (!blinks)
        hw_show(&stage, &actor, x, feet_y() - art->feet_y);
}

/* Call it in the vertical blank. */
static void show_box(void)
{
    volatile uint16_t *object = OAM_ENTRY(BOX_OBJECT);
    const int flip = hero.facing_left ? OBJ_FLIP_X : 0;

    OBJ_PALETTE[BOX_FILL] = hero.body.touched & HW_PAINFUL ? RGB(31, 7, 7) : RGB(6, 14, 24);
    object[0] = (uint16_t)(OBJ_Y(feet_y() - stage.y - PLAYER_HEIGHT) | OBJ_TALL);
    object[1] = (uint16_t)(OBJ_X(feet_x() - stage.x - PLAYER_WIDTH / 2) | flip | OBJ_SIZE(2));
    object[2] = BOX_TILE | OBJ_BANK(WIRE_BANK);
}

static int hero_has_died(void)
{
    const int fell_out = (hero.body.touched & HW_OUTSIDE) && hero.body.vy > 0 && hero.body.y > 0;

    return fell_out || (hero.body.touched & HW_FATAL);
}

static void switch_world(void)
{
    if (current->grids[1] && hw_switch_world(&level, current->grids[!world], &hero.body)) {
        world = !world;
        show_world();
    }
}

/* Play one frame. Returns the cycles that hw_move took. */
static uint32_t play(unsigned held, unsigned pressed)
{
    const int number = (int)(current - demo->rooms);
    const unsigned how = current->from_above ? walk_on_map(held) : player_control(&hero, &level, held, pressed);

    START_CLOCK();
    hw_move(&level, &hero.body, how);
    const uint32_t cycles = STOP_CLOCK();

    if (pressed & KEY_SELECT)
        lines_hidden = !lines_hidden;
    if (pressed & (KEY_L | KEY_R | KEY_START)) {
        begin((number + key_axis(pressed, KEY_L, KEY_R) + demo->room_count) % demo->room_count);
    } else if (hero_has_died()) {
        deaths++;
        begin(number);
    } else if (pressed & KEY_B) {
        switch_world();
    }
    return cycles;
}

static void report_status(uint32_t cycles)
{
    STATUS->x = hero.body.x;
    STATUS->y = hero.body.y;
    STATUS->touched = (int32_t)hero.body.touched;
    STATUS->world = world;
    STATUS->room = current - demo->rooms;
    STATUS->deaths = deaths;
    STATUS->cycles = (int32_t)cycles;
}

int main(void)
{
    unsigned held_before = 0;
    unsigned total_cycles = 0;
    unsigned mean_cycles = 0;

    use_fast_rom();
    demo = (const void *)((const char *)__rom_end + *__rom_end);
    hide_objects(0);
    hud_load(HUD_TILE, WIRE_BANK);
    if (!demo->actor.sprite.frames)
        load_box();
    begin(0);

    for (unsigned frame = 1;; frame++) {
        const unsigned held = keys_held();
        const uint32_t cycles = play(held, held & ~held_before);

        held_before = held;
        total_cycles += cycles;
        if (frame % MEAN_FRAMES == 0) {
            mean_cycles = total_cycles / MEAN_FRAMES;
            total_cycles = 0;
        }
        report_status(cycles);
        follow_hero();
        if (demo->actor.sprite.frames)
            show_actor(frame);

        wait_for_vblank();
        hw_commit(&stage);
        if (!demo->actor.sprite.frames)
            show_box();
        wire_scroll(&level, stage.x, stage.y);
        wire_show(WIRE_OBJECT, !lines_hidden);
        hud_show(HUD_OBJECT, world ? "BETA " : "ALPHA", mean_cycles);
    }
}
