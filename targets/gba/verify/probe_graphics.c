/* Jobs that draw. The backdrop is set to a colour that the art lacks, so that transparency shows. */
#include "probe.h"

#ifdef HW_GBA

enum { REGULAR, AFFINE, MODE_3, MODE_4 };

#define BUFFER ((uint16_t *)0x02000000)
#define BG2_AFFINE ((volatile uint32_t *)0x04000020)

static int towards(int from, int to, int most)
{
    return to > from + most ? from + most : to < from - most ? from - most : to;
}

static void show_bitmap(const hw_background *b, const uint16_t *pixels, int x, int y)
{
    const int per = 16 / b->bpp; /* pixels in a halfword */
    int i, j;
    for (j = 0; j < SCREEN_HEIGHT && y + j < b->rows; j++)
        for (i = 0; i < SCREEN_WIDTH && x + i < b->columns; i += per)
            VRAM[(j * SCREEN_WIDTH + i) >> (per - 1)] = pixels[((y + j) * b->columns + x + i) >> (per - 1)];
}

/* Arguments: the mode, the backdrop, the views (x, y) and how many, then an hw_background with places for
 * pointers. What the hardware can hold whole is loaded straight into VRAM; the rest is streamed. */
void run_background(const int32_t *arguments)
{
    static hw_background b;
    static hw_view view;
    const int mode = arguments[0];
    const int32_t *place = payload_at(arguments[2]);
    int n, x = 0, y = 0, whole, bytes, size = 0;

    hw_load(&b, arguments + 4, sizeof b, 0);
    b.tiles = payload_at(arguments[4]), b.map = payload_at(arguments[5]), b.palette = payload_at(arguments[6]);
    hw_background_load(&b, VRAM, BG_PALETTE);
    BG_PALETTE[0] = (uint16_t)arguments[1];
    BG2_AFFINE[0] = 0x100, BG2_AFFINE[1] = 0x1000000;

    bytes = b.columns * b.rows * (mode == REGULAR || mode == MODE_3 ? 2 : 1);
    if (mode >= MODE_3) {
        whole = b.columns == SCREEN_WIDTH && b.rows <= SCREEN_HEIGHT;
        if (whole || b.map_packed)
            hw_load(whole ? VRAM : BUFFER, b.map, (uint32_t)bytes, b.map_packed);
        DISPLAY_CONTROL = (uint16_t)((mode + 1) | 0x400);
    } else {
        const int shaped = (b.columns == 32 || (b.columns == 64 && b.screenblocks)) && (b.rows == 32 || b.rows == 64);
        whole = mode == AFFINE || (shaped && (b.first_tile + b.tile_count) * 8 * b.bpp + bytes <= 0x10000);
        n = whole ? 32 - (bytes + 2047) / 2048 : 31;
        if (whole)
            hw_load(VRAM + n * 1024, b.map, (uint32_t)bytes, b.map_packed);
        else
            hw_view_start(&view, &b, VRAM + n * 1024, BUFFER, 0, 0);
        if (whole)
            size = mode == AFFINE ? (b.columns > 16) + (b.columns > 32) + (b.columns > 64) : b.columns / 64 + b.rows / 64 * 2;
        BG_CONTROL(2) = (uint16_t)((b.bpp == 8) << 7 | n << 8 | size << 14);
        DISPLAY_CONTROL = mode == AFFINE ? 0x402 : 0x400;
    }

    for (n = 0; n < arguments[3]; n++, place += 2) {
        while (x != place[0] || y != place[1]) {
            x = towards(x, place[0], 13), y = towards(y, place[1], 7);
            if (mode == REGULAR && !whole)
                hw_view_scroll(&view, x, y);
        }
        if (mode >= MODE_3 && !whole)
            show_bitmap(&b, b.map_packed ? BUFFER : b.map, x, y);
        BG_SCROLL_X(2) = (uint16_t)x, BG_SCROLL_Y(2) = (uint16_t)y;
        BG2_AFFINE[2] = mode == AFFINE ? (uint32_t)x << 8 : 0, BG2_AFFINE[3] = mode == AFFINE ? (uint32_t)y << 8 : 0;
        present();
    }
}

static int is_rig(const int32_t *arguments)
{
    return ((const char *)payload_at(arguments[0]))[2] == 'R';
}

static const hw_sprite *sprite_at(const int32_t *arguments)
{
    static hw_sprite sprite;
    const hw_sprite rig = HW_RIG(payload_at(arguments[0]), payload_at(arguments[1]), payload_at(arguments[2]), arguments[3]);
    sprite = rig;
    if (!is_rig(arguments))
        sprite.frames = payload_at(arguments[0]);
    return &sprite;
}

/* Arguments: an hw_sprite with places for pointers, the backdrop, the views (frame, x, y, how) and how many. */
void run_frames(const int32_t *arguments)
{
    const hw_sprite *sprite = sprite_at(arguments);
    const int32_t *view = payload_at(arguments[5]);
    int n, i;

    hw_load(OBJ_PALETTE, sprite->palette, (uint32_t)sprite->colour_count * 2, 0);
    BG_PALETTE[0] = (uint16_t)arguments[4];
    DISPLAY_CONTROL = SHOW_SPRITES;
    for (n = 0; n < arguments[6]; n++, view += 4) {
        hw_oam to = {OAM, 0, 0};
        hw_sprite_upload(sprite, view[0], OBJ_VRAM);
        for (i = is_rig(arguments) ? hw_rig_draw(sprite, view[0], view[1], view[2], (unsigned)view[3], 0, &to)
                                   : hw_sprite_draw(sprite, view[0], view[1], view[2], (unsigned)view[3], 0, OAM, 128);
             i < 128; i++)
            OAM[4 * i] = OBJ_HIDDEN;
        present();
    }
}

/* Arguments: an hw_sprite, the count of tags, and of ticks. Emits each tag's frame after each tick. */
void run_tags(const int32_t *arguments)
{
    hw_animation animation;
    int tag, tick;
    for (tag = 0; tag < arguments[4]; tag++) {
        hw_animation_start(&animation, sprite_at(arguments), tag);
        for (tick = 0; tick < arguments[5]; tick++) {
            hw_animation_tick(&animation);
            emit(animation.frame);
        }
    }
}

/* The same arguments. Emits the cycles of each display frame of each clip: a tick, any upload, and the drawing. */
void run_rig_cycles(const int32_t *arguments)
{
    const hw_sprite *rig = sprite_at(arguments);
    hw_animation animation;
    int tag, tick;
    for (tag = 0; tag < arguments[4]; tag++) {
        hw_animation_start(&animation, rig, tag);
        for (tick = 0; tick < arguments[5]; tick++) {
            hw_oam to = {OAM, 0, 0};
            START_CLOCK();
            if (hw_rig_tick(&animation))
                hw_sprite_upload(rig, animation.frame, OBJ_VRAM);
            hw_rig_draw(rig, animation.frame, 120, 140, (unsigned)tick & HW_MIRRORED, 0, &to);
            emit((int32_t)STOP_CLOCK());
        }
    }
}

#endif
