/* Moving a body that may reach out of its room. It runs from ROM.
 *
 * A room is compiled without its neighbours, so its lines end at its edge. For one move, the lines beyond the edge
 * become movers that stand still. The body then meets what it would if the rooms were one level.
 */
#include "hw_room.h"
#include "hw_sweep.h"

#define MAX_BORROWED 32 /* lines and movers; each takes 34 bytes of stack */
#define MAX_AT_A_PIXEL 6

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

        if (is_within_a_ladder(line, &level, &visit->level, dx, dy))
            continue;
        hw_mover *mover = add_mover(borrowed, line, 0);

        if (mover) {
            mover->x = HW_PIXELS(dx);
            mover->y = HW_PIXELS(dy);
            mover->dx = 0;
            mover->dy = 0;
        }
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
        hw_mover *mover = may_meet(own, reach) ? add_mover(borrowed, &own->line, HW_MOVER(i)) : NULL;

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
