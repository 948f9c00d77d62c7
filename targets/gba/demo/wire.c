/* The canvas is 4 by 3 sprites of 64 pixels, and wraps: level pixel (x, y) is always at (x % 256, y % 192).
 * Scrolling redraws one strip of tiles.
 */
#include "wire.h"

#include "gba.h"

#define COLUMNS 31 /* tiles that a view can show */
#define ROWS 21
#define MAX_FOUND 1024

enum { FLOOR = 1, CEILING, WALL, ICE, ONE_WAY, LADDER, PAINFUL, FATAL };

/* The same as in `halfword preview`. */
static const uint16_t colours[] = {0, RGB(8, 28, 12), RGB(11, 17, 31), RGB(30, 30, 30), RGB(15, 30, 31),
                                   RGB(31, 28, 8), RGB(28, 13, 31), RGB(31, 18, 5), RGB(31, 7, 7)};

static int view_x, view_y;

/* A tile's eight rows, each a word. */
static volatile uint32_t *tile_at(unsigned column, unsigned row)
{
    const unsigned sprite = (row >> 3) % 3 * 4 + (column >> 3 & 3);
    return (volatile uint32_t *)OBJ_VRAM + (sprite * 64 + (row & 7) * 8 + (column & 7)) * 8;
}

static int absolute(int n)
{
    return n < 0 ? -n : n;
}

static unsigned colour_of(const hw_line *line)
{
    if (line->flags & (HW_LINE_FATAL | HW_LINE_PAINFUL))
        return line->flags & HW_LINE_FATAL ? FATAL : PAINFUL;
    if (line->flags & (HW_LINE_LADDER | HW_LINE_ONE_WAY))
        return line->flags & HW_LINE_LADDER ? LADDER : ONE_WAY;
    if (absolute(line->y2 - line->y1) > absolute(line->x2 - line->x1))
        return WALL;
    return line->flags & HW_LINE_STOPS_UP ? CEILING : line->friction < 16 ? ICE : FLOOR;
}

/* Step along the line's longer axis, over the part that is in the box. */
IN_IWRAM static void draw_line(const hw_line *line, const hw_box *box)
{
    const int steep = absolute(line->y2 - line->y1) > absolute(line->x2 - line->x1);
    const int a1 = steep ? line->y1 : line->x1, a2 = steep ? line->y2 : line->x2;
    const int b1 = steep ? line->x1 : line->y1, b2 = steep ? line->x2 : line->y2;
    const int low = steep ? box->y0 : box->x0, high = steep ? box->y1 : box->x1;
    const int slope = b1 == b2 ? 0 : (b2 - b1) * 16384 / (a2 - a1);
    const unsigned colour = colour_of(line);
    int a = a1 < a2 ? a1 : a2, last = a1 < a2 ? a2 : a1;

    for (a = a < low ? low : a, last = last > high ? high : last; a <= last; a++) {
        const int b = b1 + (((a - a1) * slope + 8192) >> 14), x = steep ? b : a, y = steep ? a : b;
        if (x >= box->x0 && x <= box->x1 && y >= box->y0 && y <= box->y1) {
            volatile uint32_t *row = tile_at((unsigned)x >> 3, (unsigned)y >> 3) + (y & 7);
            *row = (*row & ~(15u << 4 * (x & 7))) | colour << 4 * (x & 7);
        }
    }
}

IN_IWRAM static void draw_tiles(const hw_level *level, int column, int row, int columns, int rows)
{
    IN_EWRAM static uint16_t found[MAX_FOUND];
    hw_box box;
    int i, j, k, count;

    for (j = row; j < row + rows; j++)
        for (i = column; i < column + columns; i++) {
            volatile uint32_t *tile = tile_at((unsigned)i, (unsigned)j);
            for (k = 0; k < 8; k++)
                tile[k] = 0;
        }
    box.x0 = column * 8, box.y0 = row * 8, box.x1 = (column + columns) * 8 - 1, box.y1 = (row + rows) * 8 - 1;
    count = hw_grid_query(level->bank, level->grid, &box, found, MAX_FOUND);
    for (i = 0; i < count && i < MAX_FOUND; i++)
        draw_line(hw_bank_line(level->bank, found[i]), &box);
}

void wire_draw(const hw_level *level, int x, int y)
{
    unsigned i;
    for (i = 0; i < sizeof colours / sizeof *colours; i++)
        OBJ_PALETTE[WIRE_BANK * 16 + i] = colours[i];
    view_x = x, view_y = y;
    draw_tiles(level, x >> 3, y >> 3, COLUMNS, ROWS);
}

void wire_scroll(const hw_level *level, int x, int y)
{
    const int column = x >> 3, row = y >> 3, right = column - (view_x >> 3), down = row - (view_y >> 3);
    if (absolute(right) >= COLUMNS || absolute(down) >= ROWS) {
        wire_draw(level, x, y);
        return;
    }
    if (right)
        draw_tiles(level, right > 0 ? column + COLUMNS - right : column, row, absolute(right), ROWS);
    if (down)
        draw_tiles(level, column, down > 0 ? row + ROWS - down : row, COLUMNS, absolute(down));
    view_x = x, view_y = y;
}

void wire_show(int first, int visible)
{
    int i;
    for (i = 0; i < WIRE_OBJECTS; i++) {
        const int column = (view_x >> 6) + i % 5, row = (view_y >> 6) + i / 5;
        const int x = column * 64 - view_x, y = row * 64 - view_y;
        volatile uint16_t *object = OAM + 4 * (first + i);
        object[0] = visible && y < SCREEN_HEIGHT ? y & 255 : OBJ_HIDDEN;
        object[1] = (uint16_t)((x & 511) | 3 << 14);
        object[2] = (uint16_t)((row % 3 * 4 + (column & 3)) * 64 | WIRE_BANK << 12);
    }
}
