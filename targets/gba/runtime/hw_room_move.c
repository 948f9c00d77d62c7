/* Moving a body that may reach out of its room. It runs from ROM.
 *
 * A room is compiled without its neighbours, so its lines end at its edge. For one move, the lines beyond the edge
 * become movers that stand still. The body then meets what it would if the rooms were one level.
 */
#include "hw_room.h"
#include "hw_sweep.h"

#define MAX_BORROWED 32 /* lines and movers; each takes 32 bytes of stack */
#define MAX_AT_A_PIXEL 6

typedef struct {
    hw_mover movers[MAX_BORROWED];
    int names[MAX_BORROWED]; /* what results call each */
    int count, is_full;
} borrowed_lines;

static hw_mover *add_mover(borrowed_lines *borrowed, int name)
{
    if (borrowed->count == MAX_BORROWED) {
        borrowed->is_full = 1;
        return NULL;
    }
    borrowed->names[borrowed->count] = name;
    return &borrowed->movers[borrowed->count++];
}

/* Whether the middle of a ladder passes through a pixel. */
static int has_ladder(const hw_level *level, int x, int y)
{
    const hw_box pixel = {x, y, x, y};
    uint16_t found[MAX_AT_A_PIXEL];
    const int count = hw_grid_query(level->bank, level->grid, &pixel, found, MAX_AT_A_PIXEL);

    for (int i = 0; i < HW_MIN(count, MAX_AT_A_PIXEL); i++)
        if (hw_bank_line(level->bank, found[i])->flags & HW_LINE_LADDER)
            return 1;
    return 0;
}

/* Whether a line of the level `below`, which is at (dx, dy), is the top of a ladder that goes on in `above`. */
static int is_within_a_ladder(const hw_line *line, const hw_level *below, const hw_level *above, int dx, int dy)
{
    const int x = (line->x1 + line->x2) / 2;

    return line->flags & HW_LINE_ONE_WAY && line->y1 == line->y2 && has_ladder(below, x, line->y1 + 1) &&
           has_ladder(above, x + dx, line->y1 + dy - 1);
}

/* Make the line that an edge was gathered from. A slope's open side tells which way it runs. */
static void line_of(const hw_edge *edge, hw_line *line)
{
    const int top = edge->near[DOWN] >> HW_FRACTION;
    const int bottom = -edge->near[UP] >> HW_FRACTION;
    const int is_falling = HAS_DIR(edge->faces, LEFT) == HAS_DIR(edge->faces, DOWN);

    line->x1 = (uint16_t)(edge->near[RIGHT] >> HW_FRACTION);
    line->y1 = (uint16_t)(is_falling ? top : bottom);
    line->x2 = (uint16_t)(-edge->near[LEFT] >> HW_FRACTION);
    line->y2 = (uint16_t)(is_falling ? bottom : top);
    line->friction = edge->friction;
    line->flags = edge->flags;
    line->zero = 0;
}

/* Add the lines of a neighbour, and of its pieces, that meet `reach`. Its level's top left is at (dx, dy) in this
 * one's. It is never inlined, so that its sweep has left the stack before hw_move's is there. */
HW_ROM static void borrow_lines(borrowed_lines *borrowed, const hw_visit *visit, int room, const hw_box *reach, int dx,
                                int dy)
{
    hw_sweep sweep;
    hw_level level;

    hw_room_level(visit, room, hw_room_is_beta(visit), &level);
    SET_BOX(&sweep, HW_PIXELS(reach->x0 - dx), HW_PIXELS(reach->y0 - dy), HW_PIXELS(reach->x1 - reach->x0),
            HW_PIXELS(reach->y1 - reach->y0));
    SET_SPARE(&sweep, 0);
    FORGET_MOVERS(&sweep, &level);
    borrowed->is_full |= hw_gather(&sweep, &level, 0) > HW_MAX_NEAR;
    FOR_EACH_EDGE(edge, &sweep) {
        hw_mover *mover = add_mover(borrowed, 0);

        if (!mover)
            return;
        mover->x = HW_PIXELS(dx);
        mover->y = HW_PIXELS(dy);
        mover->dx = 0;
        mover->dy = 0;
        line_of(edge, &mover->line);
        if (is_within_a_ladder(&mover->line, &level, &visit->level, dx, dy))
            borrowed->count--;
    }
}

static hw_fixed speed_of(const hw_mover *mover)
{
    return HW_ABS(mover->dx) + HW_ABS(mover->dy);
}

static int may_meet(const hw_mover *mover, const hw_box *reach)
{
    const hw_line *line = &mover->line;
    const hw_fixed margin = MOVER_MARGIN(speed_of(mover));

    return mover->x + HW_MIN(line->x1, line->x2) * PIXEL - margin <= HW_PIXELS(reach->x1) &&
           mover->y + HW_MIN(line->y1, line->y2) * PIXEL - margin <= HW_PIXELS(reach->y1) &&
           mover->x + HW_MAX(line->x1, line->x2) * PIXEL + margin >= HW_PIXELS(reach->x0) &&
           mover->y + HW_MAX(line->y1, line->y2) * PIXEL + margin >= HW_PIXELS(reach->y0);
}

/* Widen a body's reach by as far as the game's movers might carry it. A slope may turn it as far again aside. */
static void allow_for_movers(const hw_level *level, hw_box *reach)
{
    hw_fixed max_speed = 0;

    for (int i = 0; i < level->mover_count; i++)
        if (may_meet(&level->movers[i], reach))
            max_speed = HW_MAX(max_speed, speed_of(&level->movers[i]));
    const int carried = (2 * max_speed + PIXEL - 1) >> HW_FRACTION;

    reach->x0 -= carried;
    reach->y0 -= carried;
    reach->x1 += carried;
    reach->y1 += carried;
}

static void borrow_movers(borrowed_lines *borrowed, const hw_level *level, const hw_box *reach)
{
    for (int i = 0; i < level->mover_count; i++) {
        const hw_mover *own = &level->movers[i];
        hw_mover *mover = may_meet(own, reach) ? add_mover(borrowed, HW_MOVER(i)) : NULL;

        for (unsigned word = 0; mover && word < sizeof *own / sizeof(hw_word); word++) /* assigning would call memcpy */
            ((hw_word *)(void *)mover)[word] = ((const hw_word *)(const void *)own)[word];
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

HW_ROM static unsigned move_at_edge(const hw_visit *visit, hw_body *body, unsigned how, hw_box *reach)
{
    const void *table = visit->rooms->table;
    const hw_room *room = hw_room_get(table, visit->room);
    borrowed_lines borrowed;
    hw_level level;

    borrowed.count = 0;
    borrowed.is_full = 0;
    allow_for_movers(&visit->level, reach);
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

    borrow_movers(&borrowed, &visit->level, reach); /* last, as they are after a bank's lines, for the same ties */
    hw_room_level(visit, visit->room, hw_room_is_beta(visit), &level);
    level.movers = borrowed.movers;
    level.mover_count = borrowed.count;
    body->floor = borrowed_name(&borrowed, body->floor);
    body->ladder = borrowed_name(&borrowed, body->ladder);
    hw_move(&level, body, how);
    body->floor = own_name(&borrowed, body->floor);
    body->wall = own_name(&borrowed, body->wall);
    body->ladder = own_name(&borrowed, body->ladder);
    if (body->touched & HW_CEILING)
        body->ceiling = own_name(&borrowed, body->ceiling);
    if (borrowed.is_full)
        body->touched |= HW_CROWDED;
    return body->touched;
}

unsigned hw_room_move(const hw_visit *visit, hw_body *body, unsigned how)
{
    const hw_room *room = hw_room_get(visit->rooms->table, visit->room);
    const int carried = visit->level.mover_count ? 2 * MAX_MOVER_SPEED >> HW_FRACTION : 0;
    const hw_fixed margin = HW_ABS(body->vx) + HW_ABS(body->vy) + body->step + 2 * PIXEL;
    hw_box reach = {
        (body->x - margin) >> HW_FRACTION,
        (body->y - margin) >> HW_FRACTION,
        (body->x + body->width + margin) >> HW_FRACTION,
        (body->y + body->height + margin) >> HW_FRACTION,
    };
    const int left = room->x - room->level_x;
    const int top = room->y - room->level_y;

    if (reach.x0 - carried > left && reach.x1 + carried < left + room->width && reach.y0 - carried > top &&
        reach.y1 + carried < top + room->height)
        return hw_move(&visit->level, body, how);
    return move_at_edge(visit, body, how, &reach);
}
