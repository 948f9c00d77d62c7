/* The playable demo of `halfword rom`. It shows each room as a scene, under a view of its lines. */
#include "box.h"
#include "demo.h"
#include "doors.h"
#include "gba.h"
#include "hud.h"
#include "pieces.h"
#include "player.h"
#include "wire.h"

/* The scenes reserve these objects and tiles, and WIRE_BANK. The box's tiles are free when there is no actor. */
enum { HUD_OBJECT = 0, WIRE_OBJECT = HUD_OBJECTS, BOX_OBJECT = WIRE_OBJECT + WIRE_OBJECTS };
enum { HUD_TILE = WIRE_TILES, BOX_TILE = HUD_TILE + HUD_TILES };

/* At the top of EWRAM, where a test or a debugger can watch it. (x, y) is the middle of the feet. */
#define STATUS ((volatile struct { int32_t x, y, touched, world, room, deaths, cycles, taken, broken; } *)0x0203ff00)

extern const int32_t __rom_end[]; /* the offset of the contents, in bytes from here */
extern uint8_t __sbss_end[];      /* the free EWRAM, for the bits of the pieces. Start-up need not clear it all */

#define FOOTPRINT 6    /* pixels on a side */
#define BLINK_BIT 4    /* of the count of frames */
#define MEAN_FRAMES 16 /* a figure that changed with every frame could not be read */

/* Where the actor goes back to when it dies. */
typedef struct {
    int room, world;
    hw_fixed x, y;
    int is_due; /* it has come over an edge, and not yet found a footing */
} checkpoint;

static uint8_t *const switched = __sbss_end;
static const demo_contents *demo;
static const demo_table *table;
static int rooms_before; /* in the tables before that one */
static hw_stage stage;
static hw_visit visit;
static player hero;
static hw_instance actor;
static checkpoint entrance;
static int was_in_door;
static int deaths;
static int taken;
static int broken;
static int lines_hidden;

static const hw_room *current_row(void)
{
    return hw_room_get(visit.rooms->table, visit.room);
}

static const void *grid_of(int world)
{
    return visit.rooms->assets[visit.room].grids[world];
}

static int current_world(void)
{
    return visit.level.grid == grid_of(1);
}

static int is_from_above(void)
{
    return table->rooms[visit.room].from_above;
}

static int feet_x(void)
{
    return (hero.body.x + hero.body.width / 2) >> HW_FRACTION;
}

static int feet_y(void)
{
    return (hero.body.y + hero.body.height) >> HW_FRACTION;
}

/* ---- The view ---- */

/* Return where a view starts along one axis: centred on a point, but within a span. */
static int view_start(int centre, int screen_side, int first, int length)
{
    int start = (centre >> HW_FRACTION) - screen_side / 2;

    if (start > first + length - screen_side)
        start = first + length - screen_side;
    return start < first ? first : start;
}

/* A room need not be the size of its art, so hw_camera_follow would stop at the wrong edges. */
static void follow_hero(void)
{
    const hw_room *room = current_row();
    const int x = view_start(hero.body.x + hero.body.width / 2, SCREEN_WIDTH, room->x - room->level_x, room->width);
    const int y = view_start(hero.body.y + hero.body.height / 2, SCREEN_HEIGHT, room->y - room->level_y, room->height);

    hw_camera_move(&stage, x, y);
}

/* Load the demo's own scene, if the room has none of the game's. Then draw the lines anew. */
static void show_room(void)
{
    const hw_scene *const *scenes = table->rooms[visit.room].scenes;

    if (scenes[0]) {
        hw_scene_load(&stage, scenes[scenes[1] && current_world()]);
        hw_stage_pieces(&stage, switched + current_row()->first_piece_byte);
    }
    follow_hero();
    wire_draw(&visit, stage.x, stage.y);
}

static int current_action(void)
{
    if (hero.climbing)
        return CLIMB;
    if (is_from_above())
        return hero.body.vx || hero.body.vy ? RUN : STAND;
    if (!(hero.body.touched & HW_FLOOR))
        return JUMP;
    return hero.body.vx ? RUN : STAND;
}

static void show_actor(unsigned frame)
{
    const demo_actor *art = &table->actor;
    const int action = current_action();
    const int rests_on_ladder = action == CLIMB && !hero.body.vy;
    const int blinks = (hero.body.touched & HW_PAINFUL) && (frame & BLINK_BIT);
    const int x = feet_x() - (hero.facing_left ? art->mirrored_feet_x : art->feet_x);

    hw_play(&actor, &stage.scene->cast->sprite, art->tags[action]);
    actor.how = (hero.facing_left ? HW_MIRRORED : 0) | (rests_on_ladder ? HW_PAUSED : 0);
    if (!blinks)
        hw_show(&stage, &actor, x, feet_y() - art->feet_y);
}

/* ---- Going from room to room ---- */

static void set_checkpoint(void)
{
    entrance.room = visit.room;
    entrance.world = current_world();
    entrance.x = hero.body.x;
    entrance.y = hero.body.y;
    entrance.is_due = 0;
}

/* Show a room that the actor has been put in. A door that it is in does not lead it straight out again. */
static void arrive(void)
{
    set_checkpoint();
    was_in_door = 1;
    show_room();
}

static void enter(int room, int world)
{
    visit.level.grid = 0; /* or hw_room_enter would stay in its world */
    visit.is_beta = world;
    visit.room = room;
    hw_room_enter(&visit, room);
}

/* Stand the actor at a point, and return whether it is in the open there. */
static int fits_at(int x, int y)
{
    player_place(&hero, x, y);
    return hw_fits(&visit.level, &hero.body);
}

/* Half the height, and even. */
static int body_width(void)
{
    return table->body_height / 4 * 2;
}

/* Seen from above, only the feet take up room. */
static void place_at_start(void)
{
    const demo_room *room = &table->rooms[visit.room];
    const int x = room->has_start ? room->start_x : current_row()->width / 2;
    const int y = room->has_start ? room->start_y : current_row()->height / 2;

    hero.body.width = HW_PIXELS(room->from_above ? FOOTPRINT : body_width());
    hero.body.height = HW_PIXELS(room->from_above ? FOOTPRINT : table->body_height);
    if (room->from_above && fits_at(x, y + FOOTPRINT / 2))
        return;
    if (!room->has_start || !fits_at(x, y))
        player_place_anywhere(&hero, &visit.level, current_world() ? HW_LINE_BETA : HW_LINE_ALPHA);
}

static void restore_pieces(void)
{
    const hw_rooms_header *header = table->set->table;

    for (uint32_t i = 0; i < header->piece_bytes; i++)
        ((volatile uint8_t *)switched)[i] = 0; /* or GCC would call memset */
}

static int room_count(const demo_table *of)
{
    return hw_room_count(of->set->table);
}

/* Start a room. They are numbered through all the tables, round and round. */
static void begin(int number)
{
    const demo_table *before = table;
    int total = 0;

    for (int i = 0; i < demo->table_count; i++)
        total += room_count(demo->tables[i]);
    number = (number + total) % total;
    rooms_before = 0;
    for (int i = 0; table = demo->tables[i], number >= rooms_before + room_count(table); i++)
        rooms_before += room_count(table);
    if (table != before)
        restore_pieces();

    visit.rooms = table->set;
    enter(number - rooms_before, 0);
    place_at_start();
    arrive();
    if (table != before && !stage.scene->role_count)
        box_load(BOX_TILE, WIRE_BANK, body_width(), table->body_height);
}

static void go_through(const hw_object *door)
{
    hw_room_follow(&visit, door_link(visit.objects, door), &hero.body);
    hero.climbing = 0;
    if (!hw_fits(&visit.level, &hero.body))
        place_at_start();
    arrive();
}

static void revive(void)
{
    deaths++;
    enter(entrance.room, entrance.world);
    player_place(&hero, 0, 0);
    hero.body.x = entrance.x;
    hero.body.y = entrance.y;
    arrive();
}

static int is_past_an_edge(void)
{
    const hw_room *room = current_row();
    const int x = room->level_x + feet_x() - room->x;
    const int y = room->level_y + (hero.body.y >> HW_FRACTION) - room->y;

    return x < 0 || x >= room->width || y >= room->height;
}

/* The door that the actor goes through now, or null. */
static const hw_object *opened_door(unsigned pressed)
{
    const hw_object *door = door_at(&visit, &hero.body);
    const int has_just_touched = !was_in_door;

    was_in_door = door != 0;
    if (door && (is_from_above() || door_opens_by_touch(&visit, door)))
        return has_just_touched || is_past_an_edge() ? door : 0;
    return pressed & KEY_UP ? door : 0;
}

static int hero_has_died(void)
{
    const int is_outside = (hero.body.touched & HW_OUTSIDE) && is_past_an_edge();
    const int fell_out = is_outside && hero.body.vy > 0 && hero.body.y > 0;

    return fell_out || (is_from_above() && (hero.body.touched & HW_OUTSIDE)) || (hero.body.touched & HW_FATAL);
}

/* Whether the actor is on something that will always be there. */
static int has_footing(void)
{
    const int is_on_bank = hero.body.floor > 0 && hw_line_piece(hero.body.floor) == HW_NO_PIECE;

    return is_from_above() || ((hero.body.touched & HW_FLOOR) && is_on_bank);
}

static void switch_world(void)
{
    if (grid_of(1) && hw_switch_world(&visit.level, grid_of(!current_world()), &hero.body))
        show_room();
}

/* ---- Playing ---- */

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

/* Take and break pieces. Returns whether B struck one. */
static int switch_pieces(unsigned held, unsigned pressed)
{
    const uint8_t *collides = table->rooms[visit.room].collides;
    const int down = key_axis(held, KEY_UP, KEY_DOWN);
    const int has_struck = pressed & KEY_B && pieces_strike(&visit, collides, &hero, down);
    const int has_bumped = !is_from_above() && pieces_bump(&visit, &hero.body);
    const int count = pieces_take(&visit, collides, &hero.body);

    taken += count;
    broken += has_struck + has_bumped;
    if (count || has_struck || has_bumped)
        wire_draw(&visit, stage.x, stage.y);
    return has_struck;
}

/* Play one frame. Returns the cycles that the move took. */
static uint32_t play(unsigned held, unsigned pressed)
{
    const unsigned how = is_from_above() ? walk_on_map(held) : player_control(&hero, &visit.level, held, pressed);

    START_CLOCK();
    hw_room_move(&visit, &hero.body, how);
    const uint32_t cycles = STOP_CLOCK();
    const int has_struck = switch_pieces(held, pressed);
    const hw_object *door = opened_door(pressed);

    if (pressed & KEY_SELECT)
        lines_hidden = !lines_hidden;
    if (pressed & KEY_START)
        restore_pieces();
    if (pressed & (KEY_L | KEY_R | KEY_START)) {
        begin(rooms_before + visit.room + key_axis(pressed, KEY_L, KEY_R));
    } else if (door) {
        go_through(door);
    } else if (hw_room_cross(&visit, &hero.body)) {
        entrance.is_due = 1;
        show_room();
    } else if (hero_has_died()) {
        revive();
    } else if (pressed & KEY_B && !has_struck) {
        switch_world();
    } else if (entrance.is_due && has_footing()) {
        set_checkpoint();
    }
    return cycles;
}

static void report_status(uint32_t cycles)
{
    STATUS->x = hero.body.x + hero.body.width / 2;
    STATUS->y = hero.body.y + hero.body.height;
    STATUS->touched = (int32_t)hero.body.touched;
    STATUS->world = current_world();
    STATUS->room = rooms_before + visit.room;
    STATUS->deaths = deaths;
    STATUS->cycles = (int32_t)cycles;
    STATUS->taken = taken;
    STATUS->broken = broken;
}

int main(void)
{
    unsigned held_before = 0;
    unsigned total_cycles = 0;
    unsigned mean_cycles = 0;

    use_fast_rom();
    demo = (const void *)((const char *)__rom_end + *__rom_end);
    visit.stage = &stage;
    visit.pieces = switched;
    hide_objects(0);
    hud_load(HUD_TILE, WIRE_BANK);
    begin((int)((const hw_rooms_header *)demo->tables[0]->set->table)->start);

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
        if (stage.scene->role_count)
            show_actor(frame);

        wait_for_vblank();
        hw_commit(&stage);
        if (!stage.scene->role_count)
            box_show(BOX_OBJECT, &hero, feet_x() - stage.x, feet_y() - stage.y, stage.scene->priority);
        wire_scroll(&visit, stage.x, stage.y);
        wire_show(WIRE_OBJECT, !lines_hidden);
        hud_show(HUD_OBJECT, current_world() ? "BETA " : "ALPHA", mean_cycles);
    }
}
