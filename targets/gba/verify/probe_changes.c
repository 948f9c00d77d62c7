/* The job that animates a map's tiles and switches its pieces. changes.py is the other end. */
#include "probe.h"

#ifdef HW_GBA

#define SCREENBLOCK 31
#define UNPACKED ((void *)0x02000000) /* this job emits nothing, so EWRAM is free */
#define MAX_PIECES 32768

typedef struct {
    int32_t background, changes, backdrop, piece_count, shots, shot_count;
} changes_job;

/* Scroll to a place, switch pieces until they are as the bits say, let some frames pass, and present. */
typedef struct {
    int32_t x, y, bits, ticks;
} shot;

static void switch_pieces(const hw_view *view, const hw_changes *changes, uint8_t *switched, const uint8_t *wanted,
                          int count)
{
    for (int piece = 0; piece < count; piece++) {
        const uint8_t bit = (uint8_t)(1 << (piece & 7));

        if ((switched[piece >> 3] ^ wanted[piece >> 3]) & bit) {
            switched[piece >> 3] ^= bit;
            hw_view_show_piece(view, changes, switched, piece);
        }
    }
}

void run_changes(const int32_t *arguments)
{
    const changes_job *job = (const changes_job *)arguments;
    const hw_background *background = payload_at(job->background);
    const hw_changes *changes = payload_at(job->changes);
    const shot *shots = payload_at(job->shots);
    uint8_t switched[MAX_PIECES / 8] = {0};
    hw_tile_clock clock = {{0}};
    hw_view view;

    hw_background_load(background, VRAM, BG_PALETTE);
    BG_PALETTE[0] = (uint16_t)job->backdrop;
    if (background->screenblocks == HW_STREAMED)
        hw_stream_start(&view, background, SCREENBLOCK_VRAM(SCREENBLOCK), VRAM, 0, 0);
    else
        hw_view_start(&view, background, SCREENBLOCK_VRAM(SCREENBLOCK), UNPACKED, 0, 0);
    BG_CONTROL(0) = (background->bpp == 8 ? BG_8BPP : 0) | BG_SCREENBLOCK(SCREENBLOCK);
    DISPLAY_CONTROL = SHOW_BACKGROUND(0);

    for (const shot *next = shots; next < shots + job->shot_count; next++) {
        BG_SCROLL_X(0) = (uint16_t)next->x;
        BG_SCROLL_Y(0) = (uint16_t)next->y;
        hw_view_scroll_pieces(&view, changes, switched, next->x, next->y);
        switch_pieces(&view, changes, switched, payload_at(next->bits), job->piece_count);
        for (int tick = 0; tick < next->ticks; tick++)
            hw_tiles_animate(&clock, changes, VRAM);
        present();
    }
}

#endif
