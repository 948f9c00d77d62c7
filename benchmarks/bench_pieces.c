/* Time the functions for pieces from Thumb code in ROM, as a game calls them. bench_pieces.py is the other end. */
#include "gba.h"
#include "halfword.h"

#define FRAMES 120
#define MAX_TIMINGS 30000

enum { MOVE, RAYCAST, FLOOR_BELOW, FITS, OVERLAPPING, SET, IS_ON, PIECE_MEANING, USE, MEANING_AT, NAMED_AT, VALUE };

extern const char __rom_end[];

/* A field that names data holds its offset in the payload, or 0 for none. */
typedef struct {
    int32_t bank, grid, pieces, meanings, switched, name, starts, start_count, jumps;
} job;

/* This is all that EWRAM holds, so it is at the start. */
IN_EWRAM static volatile struct {
    int is_done, count;
    struct {
        uint32_t function, cycles;
    } timings[MAX_TIMINGS];
} report;

static uint32_t clock_cycles; /* of starting and stopping the clock */

__attribute__((noinline)) static void record(uint32_t function, uint32_t cycles)
{
    report.timings[report.count].function = function;
    report.timings[report.count++].cycles = cycles - clock_cycles;
}

#define TIME(function, call)            \
    do {                                \
        START_CLOCK();                  \
        call;                           \
        record(function, STOP_CLOCK()); \
    } while (0)

static const void *at(int32_t offset)
{
    return offset ? __rom_end + offset : 0;
}

static void ask(const job *given, const hw_level *level, const hw_body *body)
{
    const void *meanings = at(given->meanings);
    const uint32_t name = (uint32_t)given->name;
    const hw_fixed feet = body->y + body->height;
    const int x = body->x >> HW_FRACTION;
    const int y = (feet >> HW_FRACTION) + 1;
    const int piece = hw_line_piece(body->floor);
    const hw_meaning *meaning;
    uint16_t found[8];
    hw_hit hit;

    TIME(RAYCAST, hw_raycast(level, body->x, body->y, body->x + HW_PIXELS(64), body->y + HW_PIXELS(32), 0, &hit));
    TIME(FLOOR_BELOW, hw_floor_below(level, body->x, feet, HW_PIXELS(24), &hit));
    TIME(FITS, hw_fits(level, body));
    if (!level->pieces)
        return;
    TIME(OVERLAPPING, hw_pieces_overlapping(level, body, found, 8));
    TIME(MEANING_AT, meaning = hw_meaning_at(meanings, level->switched, x, y, HW_ANY));
    TIME(NAMED_AT, hw_meaning_at(meanings, level->switched, x, y, name));
    if (meaning)
        TIME(VALUE, hw_meaning_value(meaning, name, 0));
    if (piece != HW_NO_PIECE) {
        TIME(IS_ON, hw_piece_is_on(level, piece));
        TIME(PIECE_MEANING, hw_piece_meaning(level, piece));
        hw_piece_set(level, piece, 0);
        TIME(SET, hw_piece_set(level, piece, 1));
    }
}

/* Run one way and then back from each start, as a 16 by 32 actor. */
int main(void)
{
    const job *given = at(*(const int32_t *)(const void *)__rom_end);
    const int32_t *start = at(given->starts);
    static uint8_t switched[HW_MAX_PIECES / 8];
    static hw_level level;
    static hw_body body;

    WAIT_CONTROL = WAIT_FAST;
    DISPLAY_CONTROL = FORCE_BLANK;
    START_CLOCK();
    clock_cycles = STOP_CLOCK();
    level.bank = at(given->bank);
    level.grid = at(given->grid);
    TIME(USE, hw_use_pieces(&level, at(given->pieces), switched));
    for (int n = 0; 8 * n < hw_piece_count(&level); n++)
        switched[n] = ((const uint8_t *)at(given->switched))[n];

    body.width = HW_PIXELS(16);
    body.height = HW_PIXELS(32);
    body.step = HW_PIXELS(2);
    for (int n = 0; n < given->start_count; n++) {
        body.x = HW_PIXELS(*start++);
        body.y = HW_PIXELS(*start++);
        body.vx = body.vy = 0;
        body.touched = 0;
        for (int frame = 0; frame < FRAMES; frame++) {
            hw_steer(&body, frame < FRAMES / 2 ? HW_PIXELS(2) : -HW_PIXELS(2), 24);
            body.vy += HW_PIXELS(1) / 4;
            if (given->jumps && body.touched & HW_FLOOR && frame % 40 == 39)
                body.vy = -HW_PIXELS(5);
            TIME(MOVE, hw_move(&level, &body, 0));
            if (frame % 8 == 0)
                ask(given, &level, &body);
        }
    }
    report.is_done = 1;
    return 0;
}
