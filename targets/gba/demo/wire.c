/* The canvas is 4 by 3 sprites of 64 pixels, and wraps: level pixel (x, y) is always at (x % 256, y % 192).
 * Scrolling redraws one strip of tiles. The drawing is ARM code in IWRAM.
 */
#include "wire.h"

#include "doors.h"
#include "gba.h"

#define VIEW_COLUMNS 31 /* tiles that a view can show */
#define VIEW_ROWS 21
#define CANVAS_COLUMNS 4 /* sprites */
#define CANVAS_ROWS 3
#define OBJECT_COLUMNS 5 /* sprites that a view can overlap */
#define TILE_SIDE 8      /* pixels */
#define SPRITE_TILES 8   /* on a side */
#define SPRITE_SIDE (SPRITE_TILES * TILE_SIDE)
#define SIZE_64 3
#define TILE_OF(pixel) ((pixel) >> 3)
#define SPRITE_OF(pixel) ((pixel) >> 6)

#define MAX_FOUND 1024
#define SLOPE_BITS 14
#define ICE_FRICTION 16 /* a floor with less is drawn as ice */

enum { FLOOR = 1, CEILING, WALL, ICE, ONE_WAY, LADDER, PAINFUL, FATAL, DOOR, OBJECT, PIECE, COLOURS };

/* The same as in `halfword preview`. */
static const uint16_t colours[COLOURS] = {
    [FLOOR] = RGB(8, 28, 12),
    [CEILING] = RGB(11, 17, 31),
    [WALL] = RGB(30, 30, 30),
    [ICE] = RGB(15, 30, 31),
    [ONE_WAY] = RGB(31, 28, 8),
    [LADDER] = RGB(28, 13, 31),
    [PAINFUL] = RGB(31, 18, 5),
    [FATAL] = RGB(31, 7, 7),
    [DOOR] = RGB(31, 22, 6),
    [OBJECT] = RGB(15, 16, 20),
    [PIECE] = RGB(31, 16, 22),
};

IN_EWRAM static uint16_t found[MAX_FOUND];
static int view_x;
static int view_y;

/* The first tile of the sprite at a column and row of sprites in the level. */
static unsigned first_tile_of(unsigned column, unsigned row)
{
    return (row % CANVAS_ROWS * CANVAS_COLUMNS + column % CANVAS_COLUMNS) * SPRITE_TILES * SPRITE_TILES;
}

/* The eight rows, each a word, of the tile at a column and row of tiles in the level. */
static volatile uint32_t *tile_at(unsigned column, unsigned row)
{
    const unsigned first = first_tile_of(column / SPRITE_TILES, row / SPRITE_TILES);

    return (volatile uint32_t *)OBJ_TILE_VRAM(first + row % SPRITE_TILES * SPRITE_TILES + column % SPRITE_TILES);
}

static int absolute(int n)
{
    return n < 0 ? -n : n;
}

static unsigned colour_of(const hw_line *line)
{
    if (line->flags & HW_LINE_FATAL)
        return FATAL;
    if (line->flags & HW_LINE_PAINFUL)
        return PAINFUL;
    if (line->flags & HW_LINE_LADDER)
        return LADDER;
    if (line->flags & HW_LINE_ONE_WAY)
        return ONE_WAY;
    if (absolute(line->y2 - line->y1) > absolute(line->x2 - line->x1))
        return WALL;
    if (line->flags & HW_LINE_STOPS_UP)
        return CEILING;
    return line->friction < ICE_FRICTION ? ICE : FLOOR;
}

/* Step along the line's major axis, over the part that is in the box. */
IN_IWRAM static void draw_line(const hw_line *line, unsigned colour, const hw_box *box)
{
    const int steep = absolute(line->y2 - line->y1) > absolute(line->x2 - line->x1);
    const int major1 = steep ? line->y1 : line->x1;
    const int major2 = steep ? line->y2 : line->x2;
    const int minor1 = steep ? line->x1 : line->y1;
    const int minor2 = steep ? line->x2 : line->y2;
    const int box_first = steep ? box->y0 : box->x0;
    const int box_last = steep ? box->y1 : box->x1;
    const int slope = minor1 == minor2 ? 0 : (minor2 - minor1) * (1 << SLOPE_BITS) / (major2 - major1);
    int first = major1 < major2 ? major1 : major2;
    int last = major1 < major2 ? major2 : major1;

    if (first < box_first)
        first = box_first;
    if (last > box_last)
        last = box_last;
    for (int major = first; major <= last; major++) {
        const int minor = minor1 + (((major - major1) * slope + (1 << SLOPE_BITS) / 2) >> SLOPE_BITS);
        const int x = steep ? minor : major;
        const int y = steep ? major : minor;
        if (x < box->x0 || x > box->x1 || y < box->y0 || y > box->y1)
            continue;

        volatile uint32_t *row = tile_at(TILE_OF((unsigned)x), TILE_OF((unsigned)y)) + (unsigned)y % TILE_SIDE;
        const unsigned shift = 4 * ((unsigned)x % TILE_SIDE);
        *row = (*row & ~(15u << shift)) | colour << shift;
    }
}

static uint16_t within_level(int coordinate)
{
    return (uint16_t)(coordinate < 0 ? 0 : coordinate);
}

/* Outline the pixels from (x0, y0) to (x1, y1). */
static void draw_outline(int x0, int y0, int x1, int y1, unsigned colour, const hw_box *box)
{
    const uint16_t xs[] = {within_level(x0), within_level(x1), within_level(x1), within_level(x0)};
    const uint16_t ys[] = {within_level(y0), within_level(y0), within_level(y1), within_level(y1)};

    for (int corner = 0; corner < 4; corner++) {
        hw_line side;

        side.x1 = xs[corner];
        side.y1 = ys[corner];
        side.x2 = xs[(corner + 1) % 4];
        side.y2 = ys[(corner + 1) % 4];
        draw_line(&side, colour, box);
    }
}

/* Outline the doors, and the objects with a class that the art does not show. */
static void draw_objects(const void *objects, const hw_box *box)
{
    const int count = hw_objects_query(objects, box, found, MAX_FOUND);

    for (int i = 0; i < count && i < MAX_FOUND; i++) {
        const hw_object *object = hw_object_at(objects, found[i]);
        const hw_object_detail *detail = hw_detail_of(objects, object);
        const int is_door = door_link(objects, object) != NO_LINK;
        const int is_painted = detail && detail->flags & HW_OBJECT_PAINTED;
        const int right = object->x + object->width - (object->width > 0);
        const int bottom = object->y + object->height - (object->height > 0);

        if (is_door || (*hw_text(objects, object->class_name) && !is_painted))
            draw_outline(object->x, object->y, right, bottom, is_door ? DOOR : OBJECT, box);
    }
}

static void draw_pieces(const hw_level *level, const hw_box *box)
{
    const int count = hw_pieces_in(level, box, found, MAX_FOUND);

    for (int i = 0; i < count && i < MAX_FOUND; i++) {
        const hw_piece *piece = hw_piece_at(level, found[i]);

        draw_outline(piece->x0, piece->y0, piece->x1, piece->y1, PIECE, box);
    }
}

IN_IWRAM static void draw_tiles(const hw_visit *visit, int first_column, int first_row, int columns, int rows)
{
    const hw_level *level = &visit->level;
    hw_box box;

    for (int row = first_row; row < first_row + rows; row++) {
        for (int column = first_column; column < first_column + columns; column++) {
            volatile uint32_t *tile = tile_at((unsigned)column, (unsigned)row);
            for (int y = 0; y < TILE_SIDE; y++)
                tile[y] = 0;
        }
    }
    box.x0 = first_column * TILE_SIDE;
    box.y0 = first_row * TILE_SIDE;
    box.x1 = (first_column + columns) * TILE_SIDE - 1;
    box.y1 = (first_row + rows) * TILE_SIDE - 1;

    draw_objects(visit->objects, &box);
    draw_pieces(level, &box);

    const int count = hw_grid_query(level->bank, level->grid, &box, found, MAX_FOUND);
    for (int i = 0; i < count && i < MAX_FOUND; i++) {
        const hw_line *line = hw_bank_line(level->bank, found[i]);

        draw_line(line, colour_of(line), &box);
    }
}

void wire_draw(const hw_visit *visit, int x, int y)
{
    for (int i = 0; i < COLOURS; i++)
        OBJ_PALETTE[WIRE_BANK * PALETTE_BANK_COLOURS + i] = colours[i];
    view_x = x;
    view_y = y;
    draw_tiles(visit, TILE_OF(x), TILE_OF(y), VIEW_COLUMNS, VIEW_ROWS);
}

void wire_scroll(const hw_visit *visit, int x, int y)
{
    const int column = TILE_OF(x);
    const int row = TILE_OF(y);
    const int right = column - TILE_OF(view_x);
    const int down = row - TILE_OF(view_y);

    if (absolute(right) >= VIEW_COLUMNS || absolute(down) >= VIEW_ROWS) {
        wire_draw(visit, x, y);
        return;
    }
    if (right)
        draw_tiles(visit, right > 0 ? column + VIEW_COLUMNS - right : column, row, absolute(right), VIEW_ROWS);
    if (down)
        draw_tiles(visit, column, down > 0 ? row + VIEW_ROWS - down : row, VIEW_COLUMNS, absolute(down));
    view_x = x;
    view_y = y;
}

void wire_show(int first, int visible)
{
    for (int i = 0; i < WIRE_OBJECTS; i++) {
        const int column = SPRITE_OF(view_x) + i % OBJECT_COLUMNS;
        const int row = SPRITE_OF(view_y) + i / OBJECT_COLUMNS;
        const int x = column * SPRITE_SIDE - view_x;
        const int y = row * SPRITE_SIDE - view_y;
        volatile uint16_t *object = OAM_ENTRY(first + i);

        object[0] = visible && y < SCREEN_HEIGHT ? OBJ_Y(y) : OBJ_HIDDEN;
        object[1] = (uint16_t)(OBJ_X(x) | OBJ_SIZE(SIZE_64));
        object[2] = (uint16_t)(first_tile_of((unsigned)column, (unsigned)row) | OBJ_BANK(WIRE_BANK));
    }
}
