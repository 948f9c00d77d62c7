/* Jobs for levels. A call is timed from IWRAM, less the cycles of calling an empty function of the same type.
 * In a job's struct, a field that names data holds its offset in the payload.
 */
#include "probe.h"

static uint32_t cycles; /* of the last timed call */

/* ---- Queries of a tree or a grid ---- */

#define MAX_LINES 5460   /* in a bank */
#define UNWRITTEN 0xffff /* no line has this index */

typedef struct {
    int32_t bank, index, queries, query_count;
} queries_job;

typedef struct {
    int32_t x0, y0, x1, y1, max_count;
} box_query;

typedef int query_function(const void *, const void *, const hw_box *, uint16_t *, int);

static uint16_t found[MAX_LINES + 1];

IN_IWRAM static int empty_query(const void *bank, const void *index, const hw_box *box, uint16_t *out, int max)
{
    (void)bank;
    (void)index;
    (void)box;
    (void)out;
    (void)max;
    return 0;
}

/* The function comes through a volatile, so that the compiler cannot make a special case of any. */
IN_IWRAM static int time_query(query_function *volatile chosen, const queries_job *job, const box_query *query)
{
    query_function *const function = chosen;
    const void *bank = payload_at(job->bank);
    const void *index = payload_at(job->index);
    const int max_count = query->max_count;
    hw_box box;
    int count;

    box.x0 = query->x0;
    box.y0 = query->y0;
    box.x1 = query->x1;
    box.y1 = query->y1;
    START_CLOCK();
    count = function(bank, index, &box, found, max_count);
    cycles = STOP_CLOCK();
    return count;
}

/* Emit for each query: its cycles, the count returned, whether it wrote past `max_count`, and the indices written. */
static void run_queries(query_function *function, const queries_job *job)
{
    const box_query *queries = payload_at(job->queries);
    uint32_t overhead;

    time_query(empty_query, job, queries);
    overhead = cycles;
    for (int n = 0; n < job->query_count; n++) {
        const box_query *query = &queries[n];
        int count;

        found[query->max_count] = UNWRITTEN;
        count = time_query(function, job, query);
        emit((int32_t)(cycles - overhead));
        emit(count);
        emit(found[query->max_count] != UNWRITTEN);
        for (int i = 0; i < count && i < query->max_count; i++)
            emit(found[i]);
    }
}

void run_tree_queries(const int32_t *arguments)
{
    run_queries(hw_tree_query, (const queries_job *)arguments);
}

void run_grid_queries(const int32_t *arguments)
{
    run_queries(hw_grid_query, (const queries_job *)arguments);
}

/* ---- Walks ---- */

/* Speeds are for each frame. */
#define RUN_SPEED HW_PIXELS(3)
#define JUMP_SPEED HW_PIXELS(5)
#define FALL_SPEED HW_PIXELS(6)
#define WILD_SPEED HW_PIXELS(16)
#define GRAVITY (HW_PIXELS(1) / 4)
#define AIR_FRICTION 24
#define FRAMES_PER_TURN 30 /* on average */
#define FRAMES_PER_JUMP 40
#define FRAMES_PER_RAY 4
#define RAY_REACH HW_PIXELS(48)
#define FLOOR_REACH HW_PIXELS(40)
#define MOVE_FLAG_COMBINATIONS 8 /* of hw_move's `how` */
#define EVERY_LINE (~0u)

typedef struct {
    int32_t bank, grid, starts, start_count, frame_count;
    int32_t pieces, switched; /* 0 for none */
} walks_job;

typedef struct {
    int32_t x, y, is_wild;
} walk_start;

typedef unsigned move_function(const hw_level *, hw_body *, unsigned);

IN_IWRAM static unsigned empty_move(const hw_level *level, hw_body *body, unsigned how)
{
    (void)level;
    (void)body;
    (void)how;
    return 0;
}

IN_IWRAM static void time_move(move_function *volatile chosen, const hw_level *level, hw_body *body, unsigned how)
{
    move_function *const function = chosen;

    START_CLOCK();
    function(level, body, how);
    cycles = STOP_CLOCK();
}

/* A linear congruential generator, so that the console and the desktop draw the same numbers. */
static int random_below(int limit)
{
    static uint32_t state = 1;

    state = state * 1664525u + 1013904223u;
    return (int)(((state >> 16) * (uint32_t)limit) >> 16);
}

static hw_fixed random_within(hw_fixed limit)
{
    return random_below(2 * limit + 1) - limit;
}

static int one_time_in(int times)
{
    return random_below(times) == 0;
}

/* Dart in any direction. Returns the flags to move with. */
static unsigned steer_wildly(hw_body *body)
{
    body->vx = random_within(WILD_SPEED);
    body->vy = random_within(WILD_SPEED);
    return one_time_in(2) ? (unsigned)random_below(MOVE_FLAG_COMBINATIONS) : 0;
}

static void run_and_jump(hw_body *body, hw_fixed speed)
{
    hw_steer(body, speed, AIR_FRICTION);
    if ((body->touched & HW_FLOOR) && one_time_in(FRAMES_PER_JUMP))
        body->vy = -JUMP_SPEED;
    else if (body->vy < FALL_SPEED)
        body->vy += GRAVITY;
}

static void emit_hit(int has_hit, const hw_hit *hit)
{
    emit(has_hit ? hit->x + hit->y : 0);
    emit(has_hit ? hit->line : 0);
}

/* Emit what a random ray meets, and the floor below. Most frames look for neither, and emit zeros. */
static void emit_rays(const hw_level *level, const hw_body *body, int frame)
{
    const int casts = frame % FRAMES_PER_RAY == 0;
    const hw_fixed to_x = body->x + random_within(RAY_REACH);
    const hw_fixed to_y = body->y + random_within(RAY_REACH);
    hw_hit hit;

    emit_hit(casts && hw_raycast(level, body->x, body->y, to_x, to_y, EVERY_LINE, &hit), &hit);
    emit_hit(casts && hw_floor_below(level, body->x, body->y, FLOOR_REACH, &hit), &hit);
}

void copy_piece_bits(const hw_level *level, int32_t offset)
{
    const uint8_t *bits = payload_at(offset);

    for (int n = 0; 8 * n < hw_piece_count(level); n++)
        level->switched[n] = bits[n];
}

/* Walk an actor from each start where it fits.
 * Emit for each frame: the cycles of its move, the start's index, x, y, what it touched, and then its rays. */
void run_walks(const int32_t *arguments)
{
    const walks_job *job = (const walks_job *)arguments;
    const walk_start *starts = payload_at(job->starts);
    static hw_level level;
    static hw_body body;
    uint8_t switched[HW_MAX_PIECES / 8];
    uint32_t overhead;

    level.bank = payload_at(job->bank);
    level.grid = payload_at(job->grid);
    hw_use_pieces(&level, job->pieces ? payload_at(job->pieces) : 0, switched);
    copy_piece_bits(&level, job->switched);
    body.width = HW_PIXELS(16);
    body.height = HW_PIXELS(32);
    body.step = HW_PIXELS(2);
    time_move(empty_move, &level, &body, 0);
    overhead = cycles;

    for (int n = 0; n < job->start_count; n++) {
        hw_fixed speed = 0;

        body.x = HW_PIXELS(starts[n].x);
        body.y = HW_PIXELS(starts[n].y);
        body.vx = 0;
        body.vy = 0;
        body.touched = 0;
        if (!hw_fits(&level, &body))
            continue;
        for (int frame = 0; frame < job->frame_count && !(body.touched & HW_OUTSIDE); frame++) {
            unsigned how = 0;

            if (starts[n].is_wild) {
                how = steer_wildly(&body);
            } else {
                if (frame == 0 || one_time_in(FRAMES_PER_TURN))
                    speed = random_within(RUN_SPEED);
                run_and_jump(&body, speed);
            }
            time_move(hw_move, &level, &body, how);
            emit((int32_t)(cycles - overhead));
            emit(n);
            emit(body.x);
            emit(body.y);
            emit((int32_t)body.touched);
            emit_rays(&level, &body, frame);
        }
    }
}

/* ---- Tables ---- */

typedef struct {
    int32_t table, pixels, pixel_count;
} land_job;

typedef struct {
    int32_t x, y;
} land_pixel;

/* Emit the type and the height of the land at each pixel. */
void run_land(const int32_t *arguments)
{
    const land_job *job = (const land_job *)arguments;
    const void *table = payload_at(job->table);
    const land_pixel *pixels = payload_at(job->pixels);

    for (int n = 0; n < job->pixel_count; n++) {
        int height;

        emit(hw_land_at(table, pixels[n].x, pixels[n].y, &height));
        emit(height);
    }
}
