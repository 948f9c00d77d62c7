/* Move a streamed view along a path. After each move, leave its cycles and what it shows in EWRAM for streams.py. */
#include "gba.h"
#include "halfword.h"

#define COLUMNS 31
#define ROWS 21

typedef struct {
    hw_background background; /* with offsets for pointers */
    int32_t point_count;
    struct {
        int32_t x, y;
    } points[];
} stream_job;

typedef struct {
    int32_t cycles, wrong_lookups;
    uint32_t cells[ROWS][COLUMNS]; /* a checksum of the tile that VRAM has for each, plus its flips and bank */
} stream_report;

#define REPORTS ((volatile stream_report *)0x02000100)
#define IS_DONE (*(volatile int32_t *)0x0203fffc)

extern const char __rom_end[];
#define AT(offset) ((const void *)(__rom_end + (int32_t)(offset)))

static hw_view view;
static hw_background background;

static uint32_t checksum(int entry)
{
    const int words = 2 * background.bpp;
    const volatile uint32_t *tile = (const volatile uint32_t *)VRAM + (entry & 1023) * words;
    uint32_t sum = 0;

    for (int i = 0; i < words; i++)
        sum = sum * 3 + tile[i];
    return sum + (uint32_t)(entry >> 10);
}

int main(void)
{
    const stream_job *job = AT(*(const int32_t *)__rom_end);
    volatile uint16_t *screenblock = SCREENBLOCK_VRAM(31);
    uint32_t overhead;

    WAIT_CONTROL = WAIT_FAST;
    DISPLAY_CONTROL = FORCE_BLANK;
    START_CLOCK();
    overhead = STOP_CLOCK();
    background = job->background;
    background.tiles = AT(background.tiles);
    background.map = AT(background.map);
    background.palette = AT(background.palette);
    hw_background_load(&background, VRAM, BG_PALETTE);
    hw_stream_start(&view, &background, screenblock, VRAM, job->points[0].x, job->points[0].y);
    for (int i = 0; i < job->point_count; i++) {
        volatile stream_report *report = &REPORTS[i];
        const int x = job->points[i].x;
        const int y = job->points[i].y;

        START_CLOCK();
        hw_view_scroll(&view, x, y);
        report->cycles = STOP_CLOCK() - overhead;
        report->wrong_lookups = 0;
        for (int down = 0; down < ROWS; down++)
            for (int across = 0; across < COLUMNS; across++) {
                const int column = (x >> 3) + across;
                const int row = (y >> 3) + down;
                const int entry = screenblock[(row & 31) * 32 + (column & 31)];

                report->cells[down][across] = checksum(entry);
                if (across == down)
                    report->wrong_lookups += hw_view_cell(&view, column, row) + background.entry_offset != entry;
            }
    }
    IS_DONE = 1;
    return 0;
}
