/* Throw a body about among random movers with every kind of flag, and record all that the runtime says. */
#include "halfword.h"

#ifndef STEPS
#define STEPS 2000
#endif
#define MAX_MOVERS 80
#define STEPS_PER_SCENE 10

typedef struct {
    hw_body body;
    hw_hit ray, floor;
    int fits;
} step_record;

static int random_below(int limit)
{
    static uint32_t state = 1;

    state = state * 1664525u + 1013904223u;
    return (int)(((state >> 16) * (uint32_t)limit) >> 16);
}

static int random_within(int limit)
{
    return random_below(2 * limit + 1) - limit;
}

/* Level, upright, diagonal, any other slope, or a point, up to `spread` pixels from the body. */
static void place_mover(hw_mover *mover, const hw_body *body, int spread)
{
    const int start = random_below(2) ? 40 : 1000;
    const int dx = random_below(3) ? random_within(40) : 0;
    const int dy = random_below(3) ? random_within(40) : -dx * random_below(2);
    const int speed = random_below(3) * HW_PIXELS(8);

    mover->x = body->x + HW_PIXELS(random_within(spread) - start);
    mover->y = body->y + HW_PIXELS(random_within(spread) - start);
    mover->dx = random_within(speed);
    mover->dy = random_within(speed);
    mover->line.x1 = (uint16_t)start;
    mover->line.y1 = (uint16_t)start;
    mover->line.x2 = (uint16_t)(start + dx);
    mover->line.y2 = (uint16_t)(start + dy);
    if (!random_below(20)) { /* so long that a ray's sums with it pass 32 bits */
        mover->line.x2 = (uint16_t)(64000 - random_below(9000));
        mover->line.y2 = (uint16_t)(64000 - random_below(9000));
    }
    mover->line.friction = (uint8_t)random_below(256);
    mover->line.flags = (uint8_t)random_below(4 << 2 * random_below(4));
}

void walk(const void *bank, const void *grid, step_record *records)
{
    static hw_mover movers[MAX_MOVERS];
    static hw_body body;
    hw_level level = {bank, grid, movers, 0};

    for (int step = 0; step < STEPS; step++) {
        const int speed = HW_PIXELS(1) << 2 * random_below(4);
        step_record *record = &records[step];

        if (step % STEPS_PER_SCENE == 0) {
            const int spread = 10 << random_below(5);

            body.x = HW_PIXELS(random_below(600));
            body.y = HW_PIXELS(random_below(300));
            body.width = HW_PIXELS(16);
            body.height = HW_PIXELS(32);
            body.step = HW_PIXELS(random_below(12));
            level.mover_count = random_below(8) ? random_below(12) : random_below(MAX_MOVERS + 1);
            for (int i = 0; i < level.mover_count; i++)
                place_mover(&movers[i], &body, spread);
        }
        for (int i = 0; i < level.mover_count; i++) {
            movers[i].x += movers[i].dx;
            movers[i].y += movers[i].dy;
        }
        body.vx = random_within(speed);
        body.vy = random_below(2) ? random_within(speed) : speed;
        hw_move(&level, &body, random_below(2) ? 0 : (unsigned)random_below(8));
        record->body = body;

        const hw_fixed to_x = body.x + HW_PIXELS(random_within(200));
        const hw_fixed to_y = body.y + HW_PIXELS(random_within(200));
        hw_raycast(&level, body.x, body.y, to_x, to_y, (unsigned)random_below(256), &record->ray);
        hw_floor_below(&level, body.x, body.y, HW_PIXELS(80), &record->floor);
        if (step % STEPS_PER_SCENE == 0)
            record->fits = hw_fits(&level, &body);
    }
}

#ifdef HW_GBA

#include "gba.h"

extern const char __rom_end[];

/* This is all that EWRAM holds, so it is at the start. */
IN_EWRAM static struct {
    volatile int is_done;
    step_record records[STEPS];
} report;

int main(void)
{
    const uint32_t *offsets = (const void *)(__rom_end + *(const uint32_t *)__rom_end);

    WAIT_CONTROL = WAIT_FAST;
    walk(__rom_end + offsets[0], __rom_end + offsets[1], report.records);
    report.is_done = 1;
    return 0;
}

#endif
