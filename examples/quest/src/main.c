/* Walk the island to the coin. That leads to a field: gather all its coins, and you are back. A jumps. */
#include "assets.h"
#include "gba.h"
#include "player.h"

enum { SCOUT_TILE = 0, COIN_TILE = CHARACTER_SCOUT_PEAK_VRAM / 32, COIN_BANK = 1, MOST_COINS = 8, FOOTPRINT = 6 };

typedef struct {
    hw_level level;
    int width, height, layer_count;
    hw_background layers[2]; /* from the front */
    int speeds[2];           /* in 256ths of the view's */
} place;

static const place isle = {{isle_lnd, isle_alpha_grid, 0, 0}, TERRAIN_ISLE_WIDTH, TERRAIN_ISLE_HEIGHT,
                           1, {ISLE_BACKGROUND}, {256}};
static const place field = {{field_lnd, field_alpha_grid, 0, 0}, LEVEL_FIELD_WIDTH, LEVEL_FIELD_HEIGHT,
                            2, {FIELD_ART_1_BACKGROUND, FIELD_ART_0_BACKGROUND}, {256, 128}};
static const hw_sprite scout = SCOUT_RIG, coin = COIN_SPRITE;

static const place *here;
static player hero;
static hw_animation stride, spin;
static hw_view views[2];
static struct { int x, y; } coins[MOST_COINS];
static int coin_count;

static int clamp(int value, int most)
{
    return value < 0 ? 0 : value > most ? most : value;
}

/* The scout, with its root at its feet. */
static hw_figure hero_figure(void)
{
    const hw_body *body = &hero.body;
    const hw_figure figure = {scout_poly, stride.frame, (body->x + body->width / 2) >> HW_FRACTION,
                              (body->y + body->height) >> HW_FRACTION, hero.facing_left ? HW_MIRRORED : 0};
    return figure;
}

static void enter(const place *next)
{
    DISPLAY_CONTROL = 0x80; /* blank, while VRAM changes */
    here = next, coin_count = 0;
    hw_background_load(&here->layers[0], VRAM, BG_PALETTE);
    for (int i = 0; i < here->layer_count; i++) {
        hw_view_start(&views[i], &here->layers[i], VRAM + (31 - i) * 1024, 0, 0, 0);
        BG_CONTROL(i) = (31 - i) << 8;
    }
    if (here == &isle) {
        player_place(&hero, TERRAIN_ISLE_START_X, TERRAIN_ISLE_START_Y);
        hero.body.x += (hero.body.width - HW_PIXELS(FOOTPRINT)) / 2, hero.body.y += hero.body.height - HW_PIXELS(FOOTPRINT);
        hero.body.width = hero.body.height = HW_PIXELS(FOOTPRINT);
        coins[0].x = TERRAIN_ISLE_START_X + 60, coins[coin_count++].y = TERRAIN_ISLE_START_Y - 12;
        return;
    }
    BG_PALETTE[0] = RGB(20, 26, 31);
    player_place(&hero, LEVEL_FIELD_START_X, LEVEL_FIELD_START_Y);
    for (const hw_object *o = 0; coin_count < MOST_COINS && (o = hw_object_find(field_objects, "Coin", o));)
        coins[coin_count].x = o->x + 8, coins[coin_count++].y = o->y + 8;
}

/* Returns the clip to play. */
static int move(unsigned held, unsigned pressed)
{
    hw_body *body = &hero.body;
    if (here == &field) {
        if (hw_move(&here->level, body, player_control(&hero, &here->level, held, pressed)) & HW_OUTSIDE)
            player_place(&hero, LEVEL_FIELD_START_X, LEVEL_FIELD_START_Y);
        return !(body->touched & HW_FLOOR) ? SCOUT_CLIP_JUMP : body->vx ? SCOUT_CLIP_WALK : SCOUT_CLIP_IDLE;
    }
    /* High ground is slow going. */
    int height;
    hw_land_at(isle_land, body->x >> HW_FRACTION, body->y >> HW_FRACTION, &height);
    const hw_fixed speed = HW_PIXELS(3) / 2 - HW_PIXELS(1) * height / (HW_HIGHEST + 1);
    const int across = !!(held & KEY_RIGHT) - !!(held & KEY_LEFT), down = !!(held & KEY_DOWN) - !!(held & KEY_UP);
    body->vx = across * speed, body->vy = down * speed;
    hero.facing_left = across ? across < 0 : hero.facing_left;
    hw_move(&here->level, body, HW_FLY);
    return across || down ? SCOUT_CLIP_WALK : SCOUT_CLIP_IDLE;
}

static void gather_coins(void)
{
    const hw_figure self = hero_figure();
    for (int i = coin_count; i--;) {
        const hw_figure other = {coin_poly, spin.frame, coins[i].x, coins[i].y, 0};
        if (hw_poly_hit(&self, &other))
            coins[i] = coins[--coin_count];
    }
}

/* Call it in the vertical blank. */
static void draw(int clip)
{
    const int starts = !stride.sprite || stride.tag != clip;
    if (starts)
        hw_animation_start(&stride, &scout, clip);
    if (starts || hw_rig_tick(&stride))
        hw_sprite_upload(&scout, stride.frame, OBJ_VRAM + SCOUT_TILE * 16);
    hw_animation_tick(&spin);
    hw_sprite_upload(&coin, spin.frame, OBJ_VRAM + COIN_TILE * 16);

    const hw_figure self = hero_figure();
    const int left = clamp(self.x - SCREEN_WIDTH / 2, here->width - SCREEN_WIDTH);
    const int top = clamp(self.y - SCREEN_HEIGHT / 2 - 16, here->height - SCREEN_HEIGHT);
    hw_oam to = {OAM, 0, 0};
    hw_rig_draw(&scout, self.frame, self.x - left, self.y - top, self.how, SCOUT_TILE, &to);
    for (int i = 0; i < coin_count; i++)
        to.objects += hw_sprite_draw(&coin, spin.frame, coins[i].x - left, coins[i].y - top, 0,
                                     COIN_TILE | COIN_BANK << 12, OAM + 4 * to.objects, 128 - to.objects);
    while (to.objects < 128)
        OAM[4 * to.objects++] = OBJ_HIDDEN;

    for (int i = 0; i < here->layer_count; i++) {
        const int x = left * here->speeds[i] >> 8;
        hw_view_scroll(&views[i], x, top);
        BG_SCROLL_X(i) = x, BG_SCROLL_Y(i) = top;
    }
    DISPLAY_CONTROL = SHOW_SPRITES | (SHOW_BACKGROUND(here->layer_count) - SHOW_BACKGROUND(0));
}

int main(void)
{
    hw_load(OBJ_PALETTE, scout_pal, scout_pal_size, 0);
    hw_load(OBJ_PALETTE + 16 * COIN_BANK, coin_pal, coin_pal_size, 0);
    hw_animation_start(&spin, &coin, COIN_TAG_COIN);

    for (unsigned before = 0;;) {
        const unsigned held = ~KEYS_UP & 0x3ff;
        if (!coin_count)
            enter(here == &isle ? &field : &isle);
        const int clip = move(held, held & ~before);
        before = held;
        gather_coins();
        wait_for_vblank();
        draw(clip);
    }
}
