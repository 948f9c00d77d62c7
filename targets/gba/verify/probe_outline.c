#include "probe.h"

typedef int hit_function(const hw_figure *, const hw_figure *);

static uint32_t cycles;

IN_IWRAM static int no_hit(const hw_figure *a, const hw_figure *b)
{
    (void)a, (void)b;
    return 0;
}

static int point_in(const hw_figure *a, const hw_figure *pixel)
{
    return hw_poly_contains(a, pixel->x, pixel->y);
}

IN_IWRAM static int time_hit(hit_function *volatile chosen, const hw_figure *figures)
{
    hit_function *const function = chosen;
    int hit;
    START_CLOCK();
    hit = function(figures, figures + 1);
    cycles = STOP_CLOCK();
    return hit;
}

/* Arguments: the bank, whether the second of each pair is only a pixel, the pairs (frame, x, y and how, twice)
 * and how many. Emits the answer and its cycles for each. */
void run_hits(const int32_t *arguments)
{
    const int32_t *words = payload_at(arguments[2]);
    static hw_figure figures[2];
    uint32_t overhead;
    int n, i;

    time_hit(no_hit, figures);
    overhead = cycles;
    for (n = 0; n < arguments[3]; n++) {
        for (i = 0; i < 2; i++, words += 4) {
            figures[i].poly = payload_at(arguments[0]), figures[i].frame = words[0];
            figures[i].x = words[1], figures[i].y = words[2], figures[i].how = (unsigned)words[3];
        }
        emit(time_hit(arguments[1] ? point_in : hw_poly_hit, figures));
        emit((int32_t)(cycles - overhead));
    }
}
