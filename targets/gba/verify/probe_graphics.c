/* Jobs that draw. Their structs come from an asset's generated header: headers.py links them into the payload.
 * The backdrop is set to a colour that the art lacks, so that transparency shows.
 */
#include "probe.h"

#ifdef HW_GBA

/* ---- Backgrounds ---- */

#define LAYER 2 /* the one that every video mode has */
#define BG_SIZE(n) ((n) << 14)
#define BG2_PA IO(0x020)
#define BG2_PD IO(0x026)
#define BG2_X (*(volatile uint32_t *)0x04000028)
#define BG2_Y (*(volatile uint32_t *)0x0400002c)
#define FIXED_ONE 256

#define BG_VRAM_BYTES 0x10000
#define SCREENBLOCK_BYTES 0x800
#define SCREENBLOCK_COUNT 32
#define UNPACKED ((uint16_t *)0x02000000) /* these jobs emit nothing, so EWRAM is free */

#define SCROLL_STEP_X 13 /* pixels; neither is a whole number of cells */
#define SCROLL_STEP_Y 7

enum { REGULAR, AFFINE, MODE_3, MODE_4, EVERY_FRAME };

typedef struct {
    int32_t background, companion, mode, backdrop, views, view_count;
} background_job;

typedef struct {
    int32_t x, y;
} corner;

static int step_towards(int from, int to, int max_step)
{
    if (to > from + max_step)
        return from + max_step;
    if (to < from - max_step)
        return from - max_step;
    return to;
}

/* Load a whole map into the last screenblocks, and show it. */
static void load_map(const hw_background *background, int bytes, int size, int video_mode)
{
    const int screenblock = SCREENBLOCK_COUNT - (bytes + SCREENBLOCK_BYTES - 1) / SCREENBLOCK_BYTES;
    const int depth = background->bpp == 8 ? BG_8BPP : 0;

    hw_load(SCREENBLOCK_VRAM(screenblock), background->map, (uint32_t)bytes, background->map_packed);
    BG_CONTROL(LAYER) = (uint16_t)(depth | BG_SCREENBLOCK(screenblock) | BG_SIZE(size));
    DISPLAY_CONTROL = (uint16_t)(video_mode | SHOW_BACKGROUND(LAYER));
}

static int hardware_holds_map(const hw_background *background)
{
    const int columns = background->columns;
    const int rows = background->rows;
    const int has_hardware_width = columns == 32 || (columns == 64 && background->screenblocks);
    const int has_hardware_height = rows == 32 || rows == 64;
    const int tile_bytes = (background->first_tile + background->tile_count) * 8 * background->bpp;

    if (background->screenblocks == HW_METATILES || background->screenblocks == HW_STREAMED)
        return 0;
    return has_hardware_width && has_hardware_height && tile_bytes + 2 * columns * rows <= BG_VRAM_BYTES;
}

/* Show a map through the last screenblock, from its top left. */
static void start_view(hw_view *view, const hw_background *background)
{
    const int screenblock = SCREENBLOCK_COUNT - 1;

    if (background->screenblocks == HW_STREAMED)
        hw_stream_start(view, background, SCREENBLOCK_VRAM(screenblock), VRAM, 0, 0);
    else
        hw_view_start(view, background, SCREENBLOCK_VRAM(screenblock), UNPACKED, 0, 0);
    BG_CONTROL(LAYER) = (background->bpp == 8 ? BG_8BPP : 0) | BG_SCREENBLOCK(screenblock);
    DISPLAY_CONTROL = SHOW_BACKGROUND(LAYER);
}

/* What the hardware can hold whole is loaded straight into VRAM. The rest goes through a view. */
static void show_regular(const hw_background *background, const corner *views, int view_count)
{
    const int needs_view = !hardware_holds_map(background);
    hw_view view;
    int x = 0;
    int y = 0;

    if (needs_view) {
        start_view(&view, background);
    } else {
        const int size = (background->columns == 64 ? 1 : 0) + (background->rows == 64 ? 2 : 0);
        load_map(background, 2 * background->columns * background->rows, size, 0);
    }
    for (int i = 0; i < view_count; i++) {
        while (needs_view && (x != views[i].x || y != views[i].y)) {
            x = step_towards(x, views[i].x, SCROLL_STEP_X);
            y = step_towards(y, views[i].y, SCROLL_STEP_Y);
            hw_view_scroll(&view, x, y);
        }
        BG_SCROLL_X(LAYER) = (uint16_t)views[i].x;
        BG_SCROLL_Y(LAYER) = (uint16_t)views[i].y;
        present();
    }
}

/* Go straight to each view. present() returns as a vertical blank starts, so this has the time that a game has. */
static void show_every_frame(const hw_background *background, const hw_background *companion, const corner *views,
                             int view_count)
{
    hw_view view;
    hw_view hidden;

    start_view(&view, background);
    if (companion)
        hw_stream_start(&hidden, companion, UNPACKED, VRAM, 0, 0);
    present();
    for (int i = 0; i < view_count; i++) {
        BG_SCROLL_X(LAYER) = (uint16_t)views[i].x;
        BG_SCROLL_Y(LAYER) = (uint16_t)views[i].y;
        hw_view_scroll(&view, views[i].x, views[i].y);
        if (companion)
            hw_view_scroll(&hidden, views[i].x / 2, views[i].y / 2);
        present();
    }
}

static void show_affine(const hw_background *background, const corner *views, int view_count)
{
    int size = 0;

    while (16 << size < background->columns)
        size++;
    load_map(background, background->columns * background->rows, size, 2);
    for (int i = 0; i < view_count; i++) {
        BG2_X = (uint32_t)views[i].x * FIXED_ONE;
        BG2_Y = (uint32_t)views[i].y * FIXED_ONE;
        present();
    }
}

/* Copy what a view shows of a bitmap. VRAM takes halfwords, which in mode 4 are two pixels. */
static void copy_bitmap(const hw_background *bitmap, const uint16_t *pixels, corner view)
{
    const int shift = bitmap->bpp == 8 ? 1 : 0; /* from pixels to halfwords */

    for (int y = 0; y < SCREEN_HEIGHT && view.y + y < bitmap->rows; y++) {
        const int row_start = (view.y + y) * bitmap->columns + view.x;
        for (int x = 0; x < SCREEN_WIDTH && view.x + x < bitmap->columns; x += 1 << shift)
            VRAM[(y * SCREEN_WIDTH + x) >> shift] = pixels[(row_start + x) >> shift];
    }
}

static void show_bitmap(const hw_background *bitmap, int video_mode, const corner *views, int view_count)
{
    const int fits_screen = bitmap->columns == SCREEN_WIDTH && bitmap->rows <= SCREEN_HEIGHT;
    const uint32_t bytes = (uint32_t)(bitmap->columns * bitmap->rows * (bitmap->bpp / 8));
    const uint16_t *pixels = bitmap->map;

    if (fits_screen) {
        hw_load(VRAM, bitmap->map, bytes, bitmap->map_packed);
    } else if (bitmap->map_packed) {
        hw_load(UNPACKED, bitmap->map, bytes, bitmap->map_packed);
        pixels = UNPACKED;
    }
    DISPLAY_CONTROL = (uint16_t)(video_mode | SHOW_BACKGROUND(LAYER));
    for (int i = 0; i < view_count; i++) {
        if (!fits_screen)
            copy_bitmap(bitmap, pixels, views[i]);
        present();
    }
}

/* Presents each view. */
void run_background(const int32_t *arguments)
{
    const background_job *job = (const background_job *)arguments;
    const hw_background *background = payload_at(job->background);
    const corner *views = payload_at(job->views);

    hw_background_load(background, VRAM, BG_PALETTE);
    BG_PALETTE[0] = (uint16_t)job->backdrop;
    BG2_PA = FIXED_ONE;
    BG2_PD = FIXED_ONE;
    if (job->mode == REGULAR)
        show_regular(background, views, job->view_count);
    else if (job->mode == EVERY_FRAME)
        show_every_frame(background, job->companion ? payload_at(job->companion) : 0, views, job->view_count);
    else if (job->mode == AFFINE)
        show_affine(background, views, job->view_count);
    else
        show_bitmap(background, job->mode == MODE_3 ? 3 : 4, views, job->view_count);
}

/* ---- Sprites and rigs ---- */

#define MATRIX_ELEMENT 3 /* the halfword of an OAM entry that belongs to a matrix */

typedef struct {
    int32_t sprite, is_rig, backdrop, crowds, crowd_count;
} crowds_job;

typedef struct {
    int32_t first_object, first_matrix, bank, figures, figure_count;
} crowd;

typedef struct {
    int32_t frame, x, y, mirrored, tile;
} figure;

typedef struct {
    int32_t sprite, tag_count, tick_count;
} animation_job;

/* Clear the matrices too, so that no crowd can pass with those of the one before. */
static void clear_oam(void)
{
    for (int i = 0; i < OAM_OBJECTS; i++) {
        OAM_ENTRY(i)[0] = OBJ_HIDDEN;
        OAM_ENTRY(i)[MATRIX_ELEMENT] = 0;
    }
}

static void draw_crowd(const hw_sprite *sprite, int is_rig, const crowd *shown)
{
    const figure *figures = payload_at(shown->figures);
    hw_oam to = {OAM, shown->first_object, shown->first_matrix};

    clear_oam();
    hw_load(OBJ_PALETTE + PALETTE_BANK_COLOURS * shown->bank, sprite->palette, (uint32_t)sprite->colour_count * 2, 0);
    for (const figure *next = figures; next < figures + shown->figure_count; next++) {
        const unsigned how = next->mirrored ? HW_MIRRORED : 0;
        const unsigned attribute = (unsigned)(next->tile | OBJ_BANK(shown->bank));

        hw_sprite_upload(sprite, next->frame, OBJ_TILE_VRAM(next->tile));
        if (is_rig)
            hw_rig_draw(sprite, next->frame, next->x, next->y, how, attribute, &to);
        else
            to.objects += hw_sprite_draw(sprite, next->frame, next->x, next->y, how, attribute, OAM_ENTRY(to.objects),
                                         OAM_OBJECTS - to.objects);
    }
}

/* Presents each crowd. */
void run_crowds(const int32_t *arguments)
{
    const crowds_job *job = (const crowds_job *)arguments;
    const crowd *crowds = payload_at(job->crowds);

    BG_PALETTE[0] = (uint16_t)job->backdrop;
    DISPLAY_CONTROL = SHOW_SPRITES;
    for (int i = 0; i < job->crowd_count; i++) {
        draw_crowd(payload_at(job->sprite), job->is_rig, &crowds[i]);
        present();
    }
}

/* Emits each tag's frame after each tick. */
void run_tags(const int32_t *arguments)
{
    const animation_job *job = (const animation_job *)arguments;
    hw_animation animation;

    for (int tag = 0; tag < job->tag_count; tag++) {
        hw_animation_start(&animation, payload_at(job->sprite), tag);
        for (int tick = 0; tick < job->tick_count; tick++) {
            hw_animation_tick(&animation);
            emit(animation.frame);
        }
    }
}

/* Emits the cycles of each display frame of each clip: a tick, any upload, and the drawing. */
void run_rig_cycles(const int32_t *arguments)
{
    const animation_job *job = (const animation_job *)arguments;
    const hw_sprite in_ram = *(const hw_sprite *)payload_at(job->sprite); /* the cycles are those of a variable */
    const hw_sprite *rig = &in_ram;
    hw_animation animation;

    for (int tag = 0; tag < job->tag_count; tag++) {
        hw_animation_start(&animation, rig, tag);
        for (int tick = 0; tick < job->tick_count; tick++) {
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
