#include "hw_private.h"

#define VIEW_COLUMNS 31 /* cells that a screen can show */
#define VIEW_ROWS 21

HW_ARM void hw_load(volatile void *to, const void *from, uint32_t bytes, int packed)
{
    volatile hw_word *out = (volatile hw_word *)to;
    const hw_word *in = (const hw_word *)from;

    if (packed) {
#ifdef HW_GBA
        register const void *r0 __asm__("r0") = from;
        register volatile void *r1 __asm__("r1") = to;
        /* The VRAM forms write halfwords, which suits every kind of memory. */
        if ((*in & 0xf0) == 0x10)
            __asm__ volatile("swi 0x120000" : "+r"(r0), "+r"(r1) : : "r2", "r3", "cc", "memory");
        else
            __asm__ volatile("swi 0x150000" : "+r"(r0), "+r"(r1) : : "r2", "r3", "cc", "memory");
#endif
        return;
    }
    for (; bytes >= 16; bytes -= 16, in += 4, out += 4) {
        const uint32_t a = in[0], b = in[1], c = in[2], d = in[3];
        out[0] = a, out[1] = b, out[2] = c, out[3] = d;
    }
    for (; bytes >= 4; bytes -= 4)
        *out++ = *in++;
    if (bytes >= 2)
        *(volatile uint16_t *)out = *(const uint16_t *)in;
}

void hw_background_load(const hw_background *b, volatile void *charblock, volatile void *palette)
{
    hw_load((volatile char *)charblock + b->first_tile * 8 * b->bpp, b->tiles, (uint32_t)(b->tile_count * 8 * b->bpp),
            b->tiles_packed);
    hw_load((volatile char *)palette + b->first_bank * 32, b->palette, (uint32_t)b->colour_count * 2, 0);
}

/* `value` modulo `size`, with no call to libgcc. It seldom loops. */
static int wrap(int value, int size)
{
    int step = size;
    while (step < HW_ABS(value))
        step *= 2;
    for (value += value < 0 ? step : 0; step >= size; step >>= 1)
        if (value >= step)
            value -= step;
    return value;
}

static void draw_cells(const hw_view *view, int column, int row, int columns, int rows)
{
    const int width = view->background->columns, height = view->background->rows;
    const int blocks = view->background->screenblocks, first_x = wrap(column, width);
    int y = wrap(row, height);

    for (; rows--; row++, y = y + 1 == height ? 0 : y + 1) {
        const uint16_t *from = view->cells + (blocks ? (y & ~31) * width + (y & 31) * 32 : y * width);
        volatile uint16_t *to = view->screenblock + (row & 31) * 32;
        int i, x = first_x;
        for (i = 0; i < columns; i++, x = x + 1 == width ? 0 : x + 1)
            to[(column + i) & 31] = from[blocks ? (x & ~31) * 32 + (x & 31) : x];
    }
}

void hw_view_start(hw_view *view, const hw_background *background, volatile void *screenblock, void *buffer,
                   int x, int y)
{
    if (background->map_packed)
        hw_load(buffer, background->map, 0, 1);
    view->background = background;
    view->cells = (const uint16_t *)(background->map_packed ? buffer : background->map);
    view->screenblock = (volatile uint16_t *)screenblock;
    view->column = x >> 3, view->row = y >> 3;
    draw_cells(view, view->column, view->row, VIEW_COLUMNS, VIEW_ROWS);
}

void hw_view_scroll(hw_view *view, int x, int y)
{
    const int column = x >> 3, row = y >> 3, right = column - view->column, down = row - view->row;
    const int columns = HW_MIN(HW_ABS(right), VIEW_COLUMNS), rows = HW_MIN(HW_ABS(down), VIEW_ROWS);

    if (columns)
        draw_cells(view, right > 0 ? column + VIEW_COLUMNS - columns : column, row, columns, VIEW_ROWS);
    if (rows)
        draw_cells(view, column, down > 0 ? row + VIEW_ROWS - rows : row, VIEW_COLUMNS, rows);
    view->column = column, view->row = row;
}
