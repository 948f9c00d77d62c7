/* Long random walks, judged in floating point against every line of the bank.
 * Usage: random_walk BANK ALPHA_GRID BETA_GRID STEPS SEALED. Prints a tally, or the first fault.
 * In a SEALED level every solid is closed, so a body that starts clear must stay clear.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "halfword.h"

#define SOLID(line) (!((line)->flags & (HW_LINE_ONE_WAY | HW_LINE_FATAL | HW_LINE_PAINFUL)))

static hw_level level;
static unsigned world;

static const void *load(const char *path)
{
    FILE *file = fopen(path, "rb");
    long size = (fseek(file, 0, SEEK_END), ftell(file));
    void *data = malloc((size_t)size); /* exactly, so that the sanitizer sees any read past the end */
    rewind(file);
    if (fread(data, 1, (size_t)size, file) != (size_t)size)
        exit(2);
    fclose(file);
    return data;
}

static int within(int limit)
{
    return rand() % (2 * limit + 1) - limit;
}

/* How far a point is on the line's open side, times the line's length. */
static double clearance(const hw_line *line, double x, double y)
{
    double nx = line->y2 - line->y1, ny = line->x1 - line->x2;
    const int flip = fabs(nx) > fabs(ny) ? (nx > 0) != !!(line->flags & HW_LINE_STOPS_LEFT)
                                         : (ny > 0) != !!(line->flags & HW_LINE_STOPS_UP);
    return (flip ? -1 : 1) * ((x / 256 - line->x1) * nx + (y / 256 - line->y1) * ny);
}

static double corners(const hw_line *line, const hw_body *b, double (*pick)(double, double))
{
    return pick(pick(clearance(line, b->x, b->y), clearance(line, b->x + b->width, b->y)),
                pick(clearance(line, b->x, b->y + b->height), clearance(line, b->x + b->width, b->y + b->height)));
}

static int in_columns(const hw_line *l, const hw_body *b)
{
    return fmin(l->x1, l->x2) * 256 < b->x + b->width && fmax(l->x1, l->x2) * 256 > b->x;
}

static int in_rows(const hw_line *l, const hw_body *b)
{
    return fmin(l->y1, l->y2) * 256 < b->y + b->height && fmax(l->y1, l->y2) * 256 > b->y;
}

static int overlaps(const hw_line *l, const hw_body *b)
{
    const int point = l->x1 == l->x2 && l->y1 == l->y2;
    return in_columns(l, b) && in_rows(l, b) && (point || (corners(l, b, fmin) < 0 && corners(l, b, fmax) > 0));
}

/* Whether the body is squarely before or behind the line, so that it cannot have gone round an end. */
static int abreast(const hw_line *l, const hw_body *b)
{
    if (l->y1 == l->y2)
        return in_columns(l, b);
    if (l->x1 == l->x2) /* a ramp can lift it over a wall's top by as much as it moves across */
        return in_rows(l, b) && b->y + b->height - fmin(l->y1, l->y2) * 256 > abs(b->vx) + b->step;
    return fmin(l->x1, l->x2) * 256 <= b->x && b->x + b->width <= fmax(l->x1, l->x2) * 256;
}

static int first_overlap(const hw_body *b, unsigned in_world)
{
    for (int i = 1; i <= hw_bank_count(level.bank); i++) {
        const hw_line *l = hw_bank_line(level.bank, i);
        if (l->flags & in_world && SOLID(l) && overlaps(l, b))
            return i;
    }
    return 0;
}

/* Straight up from open space there is one more ceiling than there are floors. */
static int open_above(const hw_body *b, double x)
{
    int ceilings = 0;
    for (int i = 1; i <= hw_bank_count(level.bank); i++) {
        const hw_line *l = hw_bank_line(level.bank, i);
        if (l->flags & world && SOLID(l) && (l->x1 * 256 < x) != (l->x2 * 256 < x) &&
            l->y1 + (x / 256 - l->x1) * (l->y2 - l->y1) / (l->x2 - l->x1) < (b->y + 1) / 256.)
            ceilings += l->flags & HW_LINE_STOPS_UP ? 1 : -1;
    }
    return ceilings == 1;
}

/* Traced lines may overlap by a pixel where they join, so look up from both sides. */
static int sides_in_the_open(const hw_body *b)
{
    return open_above(b, b->x + 0.5) + open_above(b, b->x + b->width - 0.5);
}

static void fault(const char *what, int line, const hw_body *a, const hw_body *b)
{
    printf("%s line %d of world %u: %g by %g from (%g, %g) at (%g, %g) to (%g, %g)\n", what, line, world,
           a->width / 256., a->height / 256., a->x / 256., a->y / 256., a->vx / 256., a->vy / 256., b->x / 256., b->y / 256.);
    fflush(stdout);
    _Exit(1);
}

/* The nearest hit among all lines, as a fraction of the ray, or 2. */
static double plain_ray(double x0, double y0, double x1, double y1)
{
    double best = 2;
    for (int i = 1; i <= hw_bank_count(level.bank); i++) {
        const hw_line *l = hw_bank_line(level.bank, i);
        const double from = clearance(l, x0, y0), to = clearance(l, x1, y1);
        const double one = (l->x1 * 256 - x0) * (y1 - y0) - (l->y1 * 256 - y0) * (x1 - x0);
        const double two = (l->x2 * 256 - x0) * (y1 - y0) - (l->y2 * 256 - y0) * (x1 - x0);
        if (l->flags & world && SOLID(l) && from >= 0 && to <= 0 && from != to && one * two <= 0)
            best = fmin(best, from / (from - to));
    }
    return best;
}

int main(int count, char **arguments)
{
    static const void *grids[2];
    const int steps = atoi(arguments[4]), sealed = atoi(arguments[5]);
    long floors = 0, walls = 0, switches = 0, refusals = 0, hits = 0;
    hw_body body = {0};
    int pace = 0, lost = 0;

    (void)count;
    level.bank = load(arguments[1]), grids[0] = load(arguments[2]), grids[1] = load(arguments[3]);
    level.grid = grids[0], world = HW_LINE_ALPHA;
    const uint16_t *extent = (const uint16_t *)grids[0] + 6;
    for (int step = 0; step < steps; step++) {
        if (step % 200 == 0 || body.touched & HW_OUTSIDE || lost) {
            do {
                const hw_line *l = hw_bank_line(level.bank, 1 + rand() % hw_bank_count(level.bank));
                body = (hw_body){.x = HW_PIXELS(l->x1 + within(40)), .y = HW_PIXELS(l->y1 + within(40)),
                                 .width = HW_PIXELS(rand() % 2 ? 16 : 3), .height = HW_PIXELS(rand() % 2 ? 32 : 5),
                                 .step = HW_PIXELS(rand() % 4)};
            } while (!hw_fits(&level, &body) || (sealed && sides_in_the_open(&body) < 2));
            lost = 0;
            if (first_overlap(&body, world))
                fault("placed on", first_overlap(&body, world), &body, &body);
            pace = HW_PIXELS(rand() % 2 ? 16 : 3);
        }
        if (rand() % 8 == 0 || !body.vx)
            body.vx = within(pace);
        body.vy = rand() % 12 ? (int)fmin(body.vy + pace / 8, pace) : within(pace);

        const hw_body before = body;
        const unsigned touched = hw_move(&level, &body, rand() % 8 ? 0 : (unsigned)rand() % 8);
        floors += !!(touched & HW_FLOOR), walls += !!(touched & (HW_WALL_LEFT | HW_WALL_RIGHT));
        if (touched & HW_CROWDED)
            fault("crowded at", 0, &before, &body);
        if (!!(touched & HW_OUTSIDE) != (body.x + body.width < 0 || body.y + body.height < 0 ||
                                         body.x > extent[0] * 256 || body.y > extent[1] * 256))
            fault("wrong about leaving,", 0, &before, &body);
        for (int i = 1; i <= hw_bank_count(level.bank); i++) {
            const hw_line *l = hw_bank_line(level.bank, i);
            if (!(l->flags & world) || !SOLID(l) || abs(l->x1 - body.x / 256) > abs(l->x2 - l->x1) + 64)
                continue;
            if (abreast(l, &before) && abreast(l, &body) && corners(l, &before, fmin) >= 0 && corners(l, &body, fmin) < 0)
                fault("crossed", i, &before, &body);
            if (sealed && overlaps(l, &body))
                fault("overlapped", i, &before, &body);
        }

        if (step % 16 == 0) {
            if (sealed && !sides_in_the_open(&body))
                fault("tunnelled past", 0, &before, &body);
            const unsigned other = world ^ (HW_LINE_ALPHA | HW_LINE_BETA);
            const int in_the_way = first_overlap(&body, other), x = body.x + within(60000), y = body.y + within(60000);
            const double expected = plain_ray(body.x + 77, body.y + 55, x, y);
            hw_hit hit;
            const int met = hw_raycast(&level, body.x + 77, body.y + 55, x, y, 0, &hit);
            if (met != (expected <= 1) || (met && hypot(body.x + 77 + expected * (x - body.x - 77) - hit.x,
                                                        body.y + 55 + expected * (y - body.y - 55) - hit.y) > 1))
                fault("a ray disagrees at", met ? hit.line : 0, &before, &body);
            hits += met;
            if (!hw_switch_world(&level, grids[other == HW_LINE_BETA], &body))
                refusals++;
            else if (in_the_way)
                fault("switched onto", in_the_way, &before, &body);
            else
                world = other, switches++, lost = sealed && sides_in_the_open(&body) < 2;
        }
    }
    printf("%ld %ld %ld %ld %ld\n", floors, walls, switches, refusals, hits);
    return 0;
}
