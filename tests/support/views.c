/* Move a view along a path. After each move, leave its cycles and its cells in EWRAM for views.py. */
#include "gba.h"
#include "halfword.h"

typedef struct {
    int32_t map, columns, rows, layout, entry_offset, point_count;
    struct {
        int32_t x, y;
    } points[];
} view_job;

typedef struct {
    int32_t scroll_cycles, view_cell, view_cell_cycles, background_cell, background_cell_cycles;
    int32_t screenblock[512];
} view_report;

#define REPORTS ((volatile view_report *)0x02000100)
#define IS_DONE (*(volatile int32_t *)0x0203fffc)

extern const char __rom_end[];

#ifdef VIEW_IN_EWRAM
IN_EWRAM
#endif
static hw_view view;
static hw_background background;

int main(void)
{
    const view_job *job = (const view_job *)(__rom_end + *(const int32_t *)__rom_end);
    volatile int32_t *screenblock = (volatile int32_t *)SCREENBLOCK_VRAM(30);
    uint32_t overhead;

    WAIT_CONTROL = WAIT_FAST;
    DISPLAY_CONTROL = FORCE_BLANK;
    START_CLOCK();
    overhead = STOP_CLOCK();
    background.map = __rom_end + job->map;
    background.columns = job->columns;
    background.rows = job->rows;
    background.screenblocks = job->layout;
    background.entry_offset = job->entry_offset;
    hw_view_start(&view, &background, screenblock, 0, job->points[0].x, job->points[0].y);
    for (int i = 0; i < job->point_count; i++) {
        volatile view_report *report = &REPORTS[i];
        const int x = job->points[i].x;
        const int y = job->points[i].y;
        int cell;

        START_CLOCK();
        hw_view_scroll(&view, x, y);
        report->scroll_cycles = STOP_CLOCK() - overhead;
        START_CLOCK();
        cell = hw_view_cell(&view, x >> 3, y >> 3);
        report->view_cell_cycles = STOP_CLOCK() - overhead;
        report->view_cell = cell;
        START_CLOCK();
        cell = hw_background_cell(&background, x >> 3, y >> 3);
        report->background_cell_cycles = STOP_CLOCK() - overhead;
        report->background_cell = cell;
        for (int word = 0; word < 512; word++)
            report->screenblock[word] = screenblock[word];
    }
    IS_DONE = 1;
    return 0;
}
