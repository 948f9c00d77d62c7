/* Jobs for levels. A call's cycles are counted less those of calling an empty function like it. */
#include "probe.h"

#define MOST_LINES 5460
#define UNWRITTEN 0xffff

typedef int query_function(const void *, const void *, const hw_box *, uint16_t *, int);
typedef unsigned move_function(const hw_level *, hw_body *, unsigned);

static uint16_t found[MOST_LINES + 1];
static uint32_t cycles;

IN_IWRAM static int no_query(const void *bank, const void *index, const hw_box *box, uint16_t *out, int max)
{
    (void)bank, (void)index, (void)box, (void)out, (void)max;
    return 0;
}

IN_IWRAM static unsigned no_move(const hw_level *level, hw_body *body, unsigned how)
{
    (void)level, (void)body, (void)how;
    return 0;
}

/* The function comes through a volatile, so that the compiler cannot make a special case of any. */
IN_IWRAM static int time_query(query_function *volatile chosen, const int32_t *arguments, const int32_t *query)
{
    query_function *const function = chosen;
    const void *bank = payload_at(arguments[0]), *index = payload_at(arguments[1]);
    const int max = query[4];
    hw_box box;
    int count;
    box.x0 = query[0], box.y0 = query[1], box.x1 = query[2], box.y1 = query[3];
    START_CLOCK();
    count = function(bank, index, &box, found, max);
    cycles = STOP_CLOCK();
    return count;
}

IN_IWRAM static void time_move(move_function *volatile chosen, const hw_level *level, hw_body *body, unsigned how)
{
    move_function *const function = chosen;
    START_CLOCK();
    function(level, body, how);
    cycles = STOP_CLOCK();
}

/* Arguments: the bank, the index, the queries (a box and `max`), and how many there are.
 * Emits for each: cycles, the count returned, whether it wrote past `max`, and the indices written. */
static void run_queries(query_function *function, const int32_t *arguments)
{
    const int32_t *query = payload_at(arguments[2]);
    uint32_t overhead;
    int n, i;

    time_query(no_query, arguments, query);
    overhead = cycles;
    for (n = 0; n < arguments[3]; n++, query += 5) {
        int count;
        found[query[4]] = UNWRITTEN;
        count = time_query(function, arguments, query);
        emit((int32_t)(cycles - overhead));
        emit(count);
        emit(found[query[4]] != UNWRITTEN);
        for (i = 0; i < count && i < query[4]; i++)
            emit(found[i]);
    }
}

void run_tree_queries(const int32_t *arguments)
{
    run_queries(hw_tree_query, arguments);
}

void run_grid_queries(const int32_t *arguments)
{
    run_queries(hw_grid_query, arguments);
}

static int random_below(int limit)
{
    static uint32_t state = 1;
    state = state * 1664525u + 1013904223u;
    return (int)((state >> 16) * (uint32_t)limit >> 16);
}

static hw_fixed random_within(hw_fixed limit)
{
    return random_below(2 * limit + 1) - limit;
}

static void emit_hit(int met, const hw_hit *hit)
{
    emit(met ? hit->x + hit->y : 0);
    emit(met ? hit->line : 0);
}

/* Arguments: the bank, the grid, the starts (x, y, and whether to move wildly), how many, and frames.
 * A 16 by 32 actor runs and jumps from each start where it fits; a wild one darts at up to 16 pixels.
 * Emits for each frame: cycles, the start, x, y, what it touched, then a ray's hit and the floor below. */
void run_walks(const int32_t *arguments)
{
    const int32_t *start = payload_at(arguments[2]);
    static hw_level level;
    static hw_body body;
    uint32_t overhead;
    int n, frame;

    level.bank = payload_at(arguments[0]), level.grid = payload_at(arguments[1]);
    body.width = HW_PIXELS(16), body.height = HW_PIXELS(32), body.step = HW_PIXELS(2);
    time_move(no_move, &level, &body, 0);
    overhead = cycles;
    for (n = 0; n < arguments[3]; n++, start += 3) {
        hw_fixed speed = 0;
        body.x = HW_PIXELS(start[0]), body.y = HW_PIXELS(start[1]);
        body.vx = body.vy = 0, body.touched = 0;
        if (!hw_fits(&level, &body))
            continue;
        for (frame = 0; frame < arguments[4] && !(body.touched & HW_OUTSIDE); frame++) {
            unsigned how = 0;
            hw_fixed to_x, to_y;
            hw_hit hit;
            if (start[2]) {
                body.vx = random_within(HW_PIXELS(16)), body.vy = random_within(HW_PIXELS(16));
                how = random_below(2) ? 0 : (unsigned)random_below(8);
            } else {
                if (!frame || !random_below(30))
                    speed = random_within(HW_PIXELS(3));
                hw_steer(&body, speed, 24);
                if (body.touched & HW_FLOOR && !random_below(40))
                    body.vy = -HW_PIXELS(5);
                else if (body.vy < HW_PIXELS(6))
                    body.vy += HW_PIXELS(1) / 4;
            }
            time_move(hw_move, &level, &body, how);
            emit((int32_t)(cycles - overhead));
            emit(n), emit(body.x), emit(body.y), emit((int32_t)body.touched);
            to_x = body.x + random_within(HW_PIXELS(48));
            to_y = body.y + random_within(HW_PIXELS(48));
            emit_hit(frame % 4 == 0 && hw_raycast(&level, body.x, body.y, to_x, to_y, ~0u, &hit), &hit);
            emit_hit(frame % 4 == 0 && hw_floor_below(&level, body.x, body.y, HW_PIXELS(40), &hit), &hit);
        }
    }
}

/* Arguments: a table of objects. Emits for each its box and pivot, the first object of its class, and for
 * each field the type and value of the first with that name. */
void run_objects(const int32_t *arguments)
{
    const void *table = payload_at(arguments[0]);
    int n;
    for (n = 0; n < hw_object_count(table); n++) {
        const hw_object *o = hw_object_at(table, n);
        const hw_field *field = (const void *)hw_text(table, o->fields), *end = field + o->field_count;
        emit(o->x), emit(o->y), emit(o->width), emit(o->height), emit(o->pivot_x), emit(o->pivot_y);
        emit((int32_t)(hw_object_find(table, hw_text(table, o->class_name), 0) - hw_object_at(table, 0)));
        for (; field != end; field++) {
            const hw_field *first = hw_object_field(table, o, hw_text(table, field->name), 0);
            emit((int32_t)first->type);
            emit(first->type == HW_TEXT ? (unsigned char)*hw_text(table, (uint32_t)first->value) : first->value);
        }
    }
}

/* Arguments: a table of land, pixels (x, y) and how many. Emits each one's type and height. */
void run_land(const int32_t *arguments)
{
    const int32_t *place = payload_at(arguments[1]);
    int n, height;
    for (n = 0; n < arguments[2]; n++, place += 2) {
        emit(hw_land_at(payload_at(arguments[0]), place[0], place[1], &height));
        emit(height);
    }
}
