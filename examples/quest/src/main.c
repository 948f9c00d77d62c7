/* Walk the island to the coin. That leads to a field: gather all its coins, and you are back. A jumps. */
#include "assets.h"
#include "gba.h"
#include "player.h"

#define MAX_COINS SCENE_FIELD_COIN_COUNT
#define FOOTPRINT HW_PIXELS(6) /* seen from above, only the feet take up room */

typedef struct {
    int x, y;
} point;

static const hw_level isle = {.bank = isle_lnd, .grid = isle_alpha_grid};
static const hw_level field = {.bank = field_lnd, .grid = field_alpha_grid};
static const hw_sprite scout_art = SCOUT_RIG;
static const hw_sprite coin_art = COIN_SPRITE;
static const hw_font small = SMALL_FONT;

static hw_stage stage;
static player hero;
static hw_instance scout;
static hw_instance coin; /* shown once for each, so they spin together */
static point coins[MAX_COINS];
static int coin_count;
static int printed_count;

/* The scout, with its root at its feet. */
static hw_figure hero_figure(void)
{
    const hw_body *body = &hero.body;
    const hw_figure figure = {
        .poly = scout_poly,
        .frame = scout.animation.frame,
        .x = (body->x + body->width / 2) >> HW_FRACTION,
        .y = (body->y + body->height) >> HW_FRACTION,
        .how = hero.facing_left ? HW_MIRRORED : 0,
    };
    return figure;
}

static void add_coin(int x, int y)
{
    if (coin_count == MAX_COINS)
        return;
    coins[coin_count].x = x;
    coins[coin_count].y = y;
    coin_count++;
}

static void enter_isle(void)
{
    hw_scene_load(&stage, &isle_scene);
    hero.body.width = FOOTPRINT;
    hero.body.height = FOOTPRINT;
    player_place(&hero, TERRAIN_ISLE_START_X, TERRAIN_ISLE_START_Y);
    add_coin(TERRAIN_ISLE_START_X + 60, TERRAIN_ISLE_START_Y - 12);
}

static void enter_field(void)
{
    const hw_object *object = hw_object_find(field_objects, "Coin", 0);

    hw_scene_load(&stage, &field_scene);
    hero.body.width = HW_PIXELS(PLAYER_WIDTH);
    hero.body.height = HW_PIXELS(PLAYER_HEIGHT);
    player_place(&hero, LEVEL_FIELD_START_X, LEVEL_FIELD_START_Y);
    while (object) {
        add_coin(object->x + 8, object->y + 8);
        object = hw_object_find(field_objects, "Coin", object);
    }
}

/* From the end of a fall until the ponytail and skirt have settled. */
static int is_landing(void)
{
    const hw_animation *playing = &scout.animation;

    return playing->tag == SCOUT_CLIP_FALL || (playing->tag == SCOUT_CLIP_LAND && !playing->finished);
}

/* Run and jump, seen from the side. Returns the clip to play. */
static int move_in_field(unsigned held, unsigned pressed)
{
    hw_body *body = &hero.body;
    const unsigned how = player_control(&hero, &field, held, pressed);

    if (hw_move(&field, body, how) & HW_OUTSIDE)
        player_place(&hero, LEVEL_FIELD_START_X, LEVEL_FIELD_START_Y);
    if (!(body->touched & HW_FLOOR))
        return body->vy < 0 ? SCOUT_CLIP_JUMP : SCOUT_CLIP_FALL;
    if (body->vx)
        return SCOUT_CLIP_RUN;
    return is_landing() ? SCOUT_CLIP_LAND : SCOUT_CLIP_IDLE;
}

/* Walk, seen from above. High ground is slow going. Returns the clip to play. */
static int move_on_isle(unsigned held)
{
    hw_body *body = &hero.body;
    const int across = key_axis(held, KEY_LEFT, KEY_RIGHT);
    const int down = key_axis(held, KEY_UP, KEY_DOWN);
    int height;

    hw_land_at(isle_land, body->x >> HW_FRACTION, body->y >> HW_FRACTION, &height);
    const hw_fixed speed = HW_PIXELS(3) / 2 - HW_PIXELS(1) * height / (HW_HIGHEST + 1);
    body->vx = across * speed;
    body->vy = down * speed;
    if (across)
        hero.facing_left = across < 0;
    hw_move(&isle, body, HW_FLY);
    return across || down ? SCOUT_CLIP_WALK : SCOUT_CLIP_IDLE;
}

static void gather_coins(void)
{
    const hw_figure self = hero_figure();

    for (int i = coin_count - 1; i >= 0; i--) {
        const hw_figure other = {.poly = coin_poly, .frame = coin.animation.frame, .x = coins[i].x, .y = coins[i].y};
        if (hw_poly_hit(&self, &other)) {
            coin_count--;
            coins[i] = coins[coin_count];
        }
    }
}

static void show(int clip)
{
    const hw_figure self = hero_figure();

    hw_camera_follow(&stage, self.x, self.y - PLAYER_HEIGHT / 2);
    hw_play(&scout, &scout_art, clip);
    scout.how = self.how;
    hw_show(&stage, &scout, self.x, self.y);
    for (int i = 0; i < coin_count; i++)
        hw_show(&stage, &coin, coins[i].x, coins[i].y);
}

/* Call it in the vertical blank. */
static void print_hud(void)
{
    static const char label[] = "COINS LEFT ";

    hw_canvas_clear(&stage.text);
    hw_print(&stage.text, &small, 4, 4, label);
    hw_print_number(&stage.text, &small, 4 + hw_text_width(&small, label), 4, coin_count, 1);
    printed_count = coin_count;
}

int main(void)
{
    unsigned held_before = 0;

    hw_play(&coin, &coin_art, COIN_TAG_COIN);
    enter_isle();

    for (;;) {
        const unsigned held = keys_held();
        if (!coin_count && stage.scene == &isle_scene)
            enter_field();
        else if (!coin_count)
            enter_isle();

        show(stage.scene == &field_scene ? move_in_field(held, held & ~held_before) : move_on_isle(held));
        held_before = held;
        gather_coins();

        wait_for_vblank();
        hw_commit(&stage);
        if (printed_count != coin_count)
            print_hud();
    }
}
