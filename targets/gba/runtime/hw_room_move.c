/* Moving a body that may reach out of its room. It runs from ROM.
 *
 * A room is compiled without its neighbours, so its lines end at its edge. For one move, the lines beyond the edge
 * become movers that stand still. The body then meets what it would if the rooms were one level.
 */
#include "hw_room.h"
#include "hw_sweep.h"

#define MAX_BORROWED 32 /* lines and movers; each takes 34 bytes of stack */

typedef struct {
    hw_mover movers[MAX_BORROWED];
    int names[MAX_BORROWED]; /* what results call each */
    int count, is_full;
} borrowed_lines;

static hw_mover *add_mover(borrowed_lines *borrowed, const hw_line *line, int name)
{
    if (borrowed->count == MAX_BORROWED) {
        borrowed->is_full = 1;
        return NULL;
    }
    hw_mover *mover = &borrowed->movers[borrowed->count];
    hw_word *to = (hw_word *)(void *)&mover->line;

    borrowed->names[borrowed->count++] = name;
    to[0] = HW_WORD_AT(line->x1); /* assigning would call memcpy */
    to[1] = HW_WORD_AT(line->x2);
    to[2] = HW_WORD_AT(line->friction);
    return mover;
}

/* Whether a neighbour's line, moved by (dx, dy), is the top of a ladder that goes on in this level. */
static int is_on_a_ladder(const hw_level *level, const hw_line *line, int dx, int dy)
{
    if (line->y1 != line->y2 || !(line->flags & HW_LINE_ONE_WAY))
        return 0;
    const int x = (line->x1 + line->x2) / 2 + dx;
    const hw_box above = {x, line->y1 + dy - 1, x, line->y1 + dy - 1};
    uint16_t found[4];
    const int count = hw_grid_query(level->bank, level->grid, &above, found, 4);

    for (int i = 0; i < HW_MIN(count, 4); i++)
        if (hw_bank_line(level->bank, found[i])->flags & HW_LINE_LADDER)
            return 1;
    return 0;
}

/* Add a neighbour's lines that meet `reach`. Its level's top left is at (dx, dy) in this one's. */
static void borrow_lines(borrowed_lines *borrowed, const hw_visit *visit, int room, const hw_box *reach, int dx, int dy)
{
    const hw_box box = {reach->x0 - dx, reach->y0 - dy, reach->x1 - dx, reach->y1 - dy};
    uint16_t found[MAX_BORROWED];
    hw_level level;

    hw_room_level(visit, room, hw_room_is_beta(visit), &level);
    const int count = hw_grid_query(level.bank, level.grid, &box, found, MAX_BORROWED);

    borrowed->is_full |= count > MAX_BORROWED;
    for (int i = 0; i < HW_MIN(count, MAX_BORROWED); i++) {
        const hw_line *line = hw_bank_line(level.bank, found[i]);
        hw_mover *mover = is_on_a_ladder(&visit->level, line, dx, dy) ? NULL : add_mover(borrowed, line, 0);

        if (mover) {
            mover->x = HW_PIXELS(dx);
            mover->y = HW_PIXELS(dy);
            mover->dx = 0;
            mover->dy = 0;
        }
    }
}

/* Add those of the game's own movers that may reach the body. */
static void borrow_movers(borrowed_lines *borrowed, const hw_level *level, const hw_box *reach)
{
    const hw_fixed left = HW_PIXELS(reach->x0) - MAX_MOVER_MARGIN;
    const hw_fixed top = HW_PIXELS(reach->y0) - MAX_MOVER_MARGIN;
    const hw_fixed right = HW_PIXELS(reach->x1) + MAX_MOVER_MARGIN;
    const hw_fixed bottom = HW_PIXELS(reach->y1) + MAX_MOVER_MARGIN;

    for (int i = 0; i < level->mover_count; i++) {
        const hw_mover *own = &level->movers[i];
        hw_mover *mover = IS_MOVER_OUTSIDE(own, left, top, right, bottom) ? NULL
                                                                          : add_mover(borrowed, &own->line, HW_MOVER(i));

        if (mover) {
            mover->x = own->x;
            mover->y = own->y;
            mover->dx = own->dx;
            mover->dy = own->dy;
        }
    }
}

/* Turn the name of a line in the game's level into its name among the borrowed ones, and back. */
static int borrowed_name(const borrowed_lines *borrowed, int name)
{
    if (name >= 0)
        return name;
    for (int i = 0; i < borrowed->count; i++)
        if (borrowed->names[i] == name)
            return HW_MOVER(i);
    return 0;
}

static int own_name(const borrowed_lines *borrowed, int name)
{
    return name < 0 ? borrowed->names[HW_MOVER(name)] : name;
}

HW_ROM static unsigned move_at_edge(const hw_visit *visit, hw_body *body, unsigned how, const hw_box *reach)
{
    const void *table = visit->rooms->table;
    const hw_room *room = hw_room_get(table, visit->room);
    borrowed_lines borrowed;
    hw_level level;

    borrowed.count = 0;
    borrowed.is_full = 0;
    for (int n = 0; n < room->neighbour_count; n++) {
        const int number = hw_room_neighbour(table, visit->room, n);
        const hw_room *other = hw_room_get(table, number);
        const int left = other->x - room->level_x;
        const int top = other->y - room->level_y;

        if (other->depth == room->depth && reach->x1 >= left && reach->x0 <= left + other->width &&
            reach->y1 >= top && reach->y0 <= top + other->height)
            borrow_lines(&borrowed, visit, number, reach, other->level_x - room->level_x,
                         other->level_y - room->level_y);
    }
    if (!borrowed.count)
        return hw_move(&visit->level, body, how);

    borrow_movers(&borrowed, &visit->level, reach);
    hw_room_level(visit, visit->room, hw_room_is_beta(visit), &level);
    level.movers = borrowed.movers;
    level.mover_count = borrowed.count;
    body->floor = borrowed_name(&borrowed, body->floor);
    body->ladder = borrowed_name(&borrowed, body->ladder);
    hw_move(&level, body, how);
    body->floor = own_name(&borrowed, body->floor);
    body->wall = own_name(&borrowed, body->wall);
    body->ladder = own_name(&borrowed, body->ladder);
    if (borrowed.is_full)
        body->touched |= HW_CROWDED;
    return body->touched;
}

unsigned hw_room_move(const hw_visit *visit, hw_body *body, unsigned how)
{
    const hw_room *room = hw_room_get(visit->rooms->table, visit->room);
    const hw_fixed carried = visit->level.mover_count ? MAX_MOVER_SPEED : 0;
    const hw_fixed margin = HW_ABS(body->vx) + HW_ABS(body->vy) + body->step + carried + 2 * PIXEL;
    const hw_box reach = {
        (body->x - margin) >> HW_FRACTION,
        (body->y - margin) >> HW_FRACTION,
        (body->x + body->width + margin) >> HW_FRACTION,
        (body->y + body->height + margin) >> HW_FRACTION,
    };
    const int left = room->x - room->level_x;
    const int top = room->y - room->level_y;

    if (reach.x0 > left && reach.y0 > top && reach.x1 < left + room->width && reach.y1 < top + room->height)
        return hw_move(&visit->level, body, how);
    return move_at_edge(visit, body, how, &reach);
}
