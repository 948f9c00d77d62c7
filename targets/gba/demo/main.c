/* The playable demo of `halfword rom`. Its levels follow it in ROM, as laid out by __init__.py. */
#include "gba.h"
#include "hud.h"
#include "player.h"
#include "wire.h"

enum { HUD_OBJECT = 0, ACTOR_OBJECT = HUD_OBJECTS, WIRE_OBJECT = OAM_OBJECTS - WIRE_OBJECTS };
enum { HUD_TILE = WIRE_TILES, ACTOR_TILE = HUD_TILE + HUD_TILES };

/* The payload refers to its own parts by their offsets, in bytes from its start. 0 is none. */
typedef struct {
    int32_t charblock, screenblock;
    int32_t speed_x, speed_y; /* in 256ths of the view's */
    hw_background background; /* with offsets for pointers */
} layer;

typedef struct {
    int32_t layer_count;
    layer layers[];
} scenery;

typedef struct {
    int32_t bank, grids[2], sceneries[2]; /* a grid and a scenery for each world */
    int32_t width, height;
    int32_t has_start, start_x, start_y;
    int32_t from_above;
} stage;

enum { STAND, RUN, JUMP, CLIMB, ACTIONS };

typedef struct {
    int32_t frames, tiles, palette, colour_count; /* the actor's .rig, if it has one */
    int32_t feet_x, feet_y, mirrored_feet_x, tags[ACTIONS];
    int32_t stage_count;
    stage stages[];
} contents;

/* At the top of EWRAM, where a test or a debugger can watch it. */
#define STATUS ((volatile struct { int32_t x, y, touched, world, stage, deaths, cycles; } *)0x0203ff00)

extern const char __rom_end[];
#define AT(offset) ((const void *)(__rom_end + (int32_t)(offset)))

#define MAX_LAYERS 4
#define CHARBLOCK_VRAM(n) (VRAM + 0x2000 * (n))
#define OBJ_TALL 0x8000   /* attribute 0 */
#define OBJ_FLIP_X 0x1000 /* attribute 1 */
#define TILE_WORDS 8

#define FOOTPRINT 6       /* pixels on a side */
#define BLINK_BIT 0x4000  /* of hw_animation.due; it changes about every four frames */
#define MEAN_FRAMES 16    /* a figure that changed with every frame could not be read */
#define BOX_FILL (WIRE_BANK * PALETTE_BANK_COLOURS + 12)
#define BOX_EDGE (WIRE_BANK * PALETTE_BANK_COLOURS + 13)

static const contents *demo;
static const stage *current;
static hw_level level;
static player hero;
static hw_sprite sprite;
static hw_animation animation;
static hw_background backgrounds[MAX_LAYERS];
static hw_view views[MAX_LAYERS];
static int world;
static int view_x, view_y;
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

static void follow_hero(void)
{
    view_x = view_start(hero.body.x + hero.body.width / 2, SCREEN_WIDTH, current->width);
    view_y = view_start(hero.body.y + hero.body.height / 2, SCREEN_HEIGHT, current->height);
}

static int at_speed(int distance, int speed)
{
    return distance * speed >> 8;
}

static void scroll_scenery(void)
{
    const scenery *shown = AT(current->sceneries[world]);

    for (int i = 0; i < shown->layer_count; i++) {
        const int x = at_speed(view_x, shown->layers[i].speed_x);
        const int y = at_speed(view_y, shown->layers[i].speed_y);

        hw_view_scroll(&views[i], x, y);
        BG_SCROLL_X(i) = (uint16_t)x;
        BG_SCROLL_Y(i) = (uint16_t)y;
    }
}

static void load_layer(int number, const layer *stored)
{
    hw_background *background = &backgrounds[number];
    const int depth = stored->background.bpp == 8 ? BG_8BPP : 0;

    *background = stored->background;
    background->tiles = AT(background->tiles);
    background->map = AT(background->map);
    background->palette = AT(background->palette);
    hw_background_load(background, CHARBLOCK_VRAM(stored->charblock), BG_PALETTE);
    hw_stream_start(&views[number], background, SCREENBLOCK_VRAM(stored->screenblock),
                    CHARBLOCK_VRAM(stored->charblock), at_speed(view_x, stored->speed_x),
                    at_speed(view_y, stored->speed_y));
    BG_CONTROL(number) =
        (uint16_t)(BG_PRIORITY(1) | BG_CHARBLOCK(stored->charblock) | depth | BG_SCREENBLOCK(stored->screenblock));
}

/* Draw the current world's lines and backgrounds anew. The backgrounds are hidden meanwhile. */
static void load_scenery(void)
{
    const scenery *shown = AT(current->sceneries[world]);
    unsigned display = SHOW_SPRITES;

    DISPLAY_CONTROL = SHOW_SPRITES;
    wire_draw(&level, view_x, view_y);
    for (int i = 0; i < shown->layer_count; i++) {
        load_layer(i, &shown->layers[i]);
        display |= SHOW_BACKGROUND(i);
    }
    scroll_scenery();
    if (!shown->layer_count)
        BG_PALETTE[0] = RGB(2, 2, 4);
    DISPLAY_CONTROL = (uint16_t)display;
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

static void begin(int number)
{
    current = &demo->stages[number];
    world = 0;
    level.bank = AT(current->bank);
    level.grid = AT(current->grids[0]);
    player_place(&hero, current->start_x, current->start_y);
    if (current->from_above)
        stand_on_map();
    else if (!current->has_start || !hw_fits(&level, &hero.body))
        player_place_anywhere(&hero, &level, HW_LINE_ALPHA);
    follow_hero();
    load_scenery();
}

static void load_sprite(void)
{
    const hw_sprite rig = HW_RIG(AT(demo->frames), AT(demo->tiles), AT(demo->palette), demo->colour_count);

    sprite = rig;
    hw_load(OBJ_PALETTE, sprite.palette, (uint32_t)sprite.colour_count * 2, 0);
    animation.tag = -1;
}

/* Without a sprite, the actor is a box with an eye, two tiles wide. Each digit is a pixel: c is BOX_FILL and d is
 * BOX_EDGE, with the leftmost last. */
static void load_box(void)
{
    volatile uint32_t *tiles = (volatile uint32_t *)OBJ_TILE_VRAM(ACTOR_TILE);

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

static void animate_sprite(void)
{
    const int action = current_action();
    const int rests_on_ladder = action == CLIMB && !hero.body.vy;
    int needs_upload = 0;

    if (animation.tag != demo->tags[action]) {
        hw_animation_start(&animation, &sprite, demo->tags[action]);
        needs_upload = 1;
    } else if (!rests_on_ladder) {
        needs_upload = hw_rig_tick(&animation);
    }
    if (needs_upload)
        hw_sprite_upload(&sprite, animation.frame, OBJ_TILE_VRAM(ACTOR_TILE));
}

static void show_sprite(int feet_x, int feet_y)
{
    const int x = feet_x - (hero.facing_left ? demo->mirrored_feet_x : demo->feet_x);
    const int y = feet_y - demo->feet_y;
    const int blinks = (hero.body.touched & HW_PAINFUL) && (animation.due & BLINK_BIT);
    hw_oam to = {OAM, ACTOR_OBJECT, 0};

    if (!blinks)
        hw_rig_draw(&sprite, animation.frame, x, y, hero.facing_left ? HW_MIRRORED : 0, ACTOR_TILE, &to);
    for (int i = to.objects; i < WIRE_OBJECT; i++)
        OAM_ENTRY(i)[0] = OBJ_HIDDEN;
}

static void show_box(int feet_x, int feet_y)
{
    volatile uint16_t *object = OAM_ENTRY(ACTOR_OBJECT);
    const int flip = hero.facing_left ? OBJ_FLIP_X : 0;

    OBJ_PALETTE[BOX_FILL] = hero.body.touched & HW_PAINFUL ? RGB(31, 7, 7) : RGB(6, 14, 24);
    object[0] = (uint16_t)(OBJ_Y(feet_y - PLAYER_HEIGHT) | OBJ_TALL);
    object[1] = (uint16_t)(OBJ_X(feet_x - PLAYER_WIDTH / 2) | flip | OBJ_SIZE(2));
    object[2] = ACTOR_TILE | OBJ_BANK(WIRE_BANK);
}

static void show_actor(void)
{
    const int feet_x = ((hero.body.x + hero.body.width / 2) >> HW_FRACTION) - view_x;
    const int feet_y = ((hero.body.y + hero.body.height) >> HW_FRACTION) - view_y;

    if (demo->frames) {
        animate_sprite();
        show_sprite(feet_x, feet_y);
    } else {
        show_box(feet_x, feet_y);
    }
}

static int hero_has_died(void)
{
    const int fell_out = (hero.body.touched & HW_OUTSIDE) && hero.body.vy > 0 && hero.body.y > 0;

    return fell_out || (hero.body.touched & HW_FATAL);
}

static void switch_world(void)
{
    if (current->grids[1] && hw_switch_world(&level, AT(current->grids[!world]), &hero.body)) {
        world = !world;
        load_scenery();
    }
}

/* Play one frame. Returns the cycles that hw_move took. */
static uint32_t play(unsigned held, unsigned pressed)
{
    const int number = (int)(current - demo->stages);
    const unsigned how = current->from_above ? walk_on_map(held) : player_control(&hero, &level, held, pressed);

    START_CLOCK();
    hw_move(&level, &hero.body, how);
    const uint32_t cycles = STOP_CLOCK();

    if (pressed & KEY_SELECT)
        lines_hidden = !lines_hidden;
    if (pressed & (KEY_L | KEY_R | KEY_START)) {
        begin((number + key_axis(pressed, KEY_L, KEY_R) + demo->stage_count) % demo->stage_count);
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
    STATUS->stage = current - demo->stages;
    STATUS->deaths = deaths;
    STATUS->cycles = (int32_t)cycles;
}

int main(void)
{
    const int32_t *contents_offset = AT(0);
    unsigned held_before = 0;
    unsigned total_cycles = 0;
    unsigned mean_cycles = 0;

    use_fast_rom();
    demo = AT(*contents_offset);
    hide_objects(0);
    hud_load(HUD_TILE, WIRE_BANK);
    if (demo->frames)
        load_sprite();
    else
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

        wait_for_vblank();
        show_actor();
        scroll_scenery();
        wire_scroll(&level, view_x, view_y);
        wire_show(WIRE_OBJECT, !lines_hidden);
        hud_show(HUD_OBJECT, world ? "BETA " : "ALPHA", mean_cycles);
    }
}
