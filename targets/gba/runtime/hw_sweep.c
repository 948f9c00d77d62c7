#include "hw_sweep.h"

HW_IWRAM_SMALL static void set_edge(hw_edge *e, const hw_word *line, int id, unsigned skip)
{
    const uint32_t a = line[0], b = line[1], rest = line[2];
    const unsigned flags = rest >> 8;
    const int x1 = (int)(a & 0xffff), y1 = (int)(a >> 16), x2 = (int)(b & 0xffff), y2 = (int)(b >> 16);
    const int dx = x2 - x1, dy = y2 - y1;
    unsigned sideways = flags & HW_LINE_STOPS_LEFT ? 1 << LEFT : 1 << RIGHT;
    unsigned upright = (flags & (HW_LINE_STOPS_UP | HW_LINE_ONE_WAY)) == HW_LINE_STOPS_UP ? 1 << UP : 1 << DOWN;
    unsigned ends = 0;

    e->near[RIGHT] = HW_MIN(x1, x2) * PIXEL;
    e->near[DOWN] = HW_MIN(y1, y2) * PIXEL;
    e->near[LEFT] = -HW_MAX(x1, x2) * PIXEL;
    e->near[UP] = -HW_MAX(y1, y2) * PIXEL;
    if (dx && dy) {
        /* A slope has one open side, but old tools could set its two flags against each other. The flag
         * for the way that it mostly faces decides. */
        const int falling = (dx ^ dy) >= 0;
        if (HW_ABS(dy) > HW_ABS(dx) && !(flags & HW_LINE_ONE_WAY))
            upright = (sideways == 1 << LEFT) == falling ? 1 << DOWN : 1 << UP;
        else
            sideways = (upright == 1 << DOWN) == falling ? 1 << LEFT : 1 << RIGHT;
    } else if (dx) {
        sideways = 0, ends = 1 << LEFT | 1 << RIGHT;
    } else if (dy) {
        upright = 0, ends = 1 << UP | 1 << DOWN;
    }
    e->faces = (uint8_t)(sideways | upright);
    /* A solid line also stops what meets it end on. That seals the one-pixel gaps in classic levels' corners. */
    e->stops = (uint8_t)(flags & NOT_SOLID ? e->faces : e->faces | ends);
    if (flags & skip || (flags & HW_LINE_ONE_WAY && !upright))
        e->stops = 0;
    e->flags = (uint8_t)flags;
    e->friction = (uint8_t)rest;
    e->id = id;
}

/* Returns how many movers are near, and collects as many as fit. */
HW_ROM static int gather_movers(hw_sweep *s, const hw_level *level, unsigned skip)
{
    int i, k, count = 0;
    for (i = 0; i < level->mover_count; i++) {
        const hw_mover *mover = &level->movers[i];
        const int fits = s->end != s->edges + HW_MAX_NEAR;
        hw_edge spilt, *e = fits ? s->end : &spilt;
        set_edge(e, (const hw_word *)&mover->line, HW_MOVER(i), skip);
        e->near[RIGHT] += mover->x, e->near[LEFT] -= mover->x;
        e->near[DOWN] += mover->y, e->near[UP] -= mover->y;
        for (k = 0; k < 4 && GAP(s, e, k) <= s->spare[k] + PIXEL; k++) {}
        if (k == 4) {
            s->kinds |= e->flags;
            s->end += fits;
            count++;
        }
    }
    return count;
}

HW_IWRAM_SMALL int hw_gather(hw_sweep *s, const hw_level *level, unsigned skip)
{
    uint16_t found[HW_MAX_NEAR];
    hw_edge *e = s->edges;
    hw_box box;
    unsigned kinds = 0;
    int i, count;

    /* Lines end on whole pixels, so rounding inwards loses none. The 1 is the margin for touching. */
    box.x0 = -((s->front[LEFT] + s->spare[LEFT] + 1) >> HW_FRACTION);
    box.y0 = -((s->front[UP] + s->spare[UP] + 1) >> HW_FRACTION);
    box.x1 = HW_MAX((s->front[RIGHT] + s->spare[RIGHT] + 1) >> HW_FRACTION, box.x0);
    box.y1 = HW_MAX((s->front[DOWN] + s->spare[DOWN] + 1) >> HW_FRACTION, box.y0);
    count = hw_grid_query(level->bank, level->grid, &box, found, HW_MAX_NEAR);
    for (i = 0; i < count && count <= HW_MAX_NEAR; i++, e++) {
        set_edge(e, (const hw_word *)level->bank + 3 * found[i], found[i], skip);
        kinds |= e->flags;
    }
    s->end = e;
    s->kinds = kinds;
    if (level->mover_count && (count += gather_movers(s, level, skip)) > HW_MAX_NEAR)
        s->end = s->edges;
    return count;
}

/* The console has no divide instruction, and these quotients are short. */
HW_INLINE uint32_t divide(uint32_t top, uint32_t bottom)
{
    uint32_t bit = 1, quotient = 0;
    while (bottom <= top >> 2)
        bottom <<= 2, bit <<= 2;
    for (bottom <<= 1, bit <<= 1; bit; bottom >>= 1, bit >>= 1)
        if (top >= bottom)
            top -= bottom, quotient |= bit;
    return quotient;
}

HW_IWRAM_SMALL hw_fixed hw_reach(const hw_sweep *s, const hw_edge *e, int k)
{
    const int j = ACROSS(e, k);
    const int along = LENGTH(e, k) >> HW_FRACTION, across = LENGTH(e, j) >> HW_FRACTION;
    const hw_fixed gap = GAP(s, e, k);
    const hw_fixed overhang = GAP(s, e, j) + LENGTH(e, j); /* of the slope's near end, beyond the lane */
    int64_t scaled;

    if (!along || !across || overhang <= 0)
        return gap;
    if (along == across)
        return gap + overhang;
    scaled = (int64_t)gap * across + (int64_t)overhang * along;
    if (scaled >= 0)
        return scaled >= FAR_AWAY * across ? FAR_AWAY : (hw_fixed)divide((uint32_t)scaled, (uint32_t)across);
    /* ~n is -n - 1, which makes the division round down. */
    return ~scaled >= FAR_AWAY * across ? -FAR_AWAY : ~(hw_fixed)divide((uint32_t)~scaled, (uint32_t)across);
}

HW_IWRAM hw_edge *hw_nearest(hw_sweep *s, int k, hw_fixed limit)
{
    /* Twice the distance, plus one for a slope or an end: of two lines met at once, the square one is reported. */
    hw_fixed best = 2 * limit;
    hw_edge *e, *nearest = 0;
    const unsigned wanted = 1u << k | (k & 1 || !s->step ? 0 : 1u << DOWN);

    EACH_EDGE(e, s) {
        hw_fixed rank;
        if (!(e->stops & wanted) || !IN_LANE(s, e, k))
            continue;
        rank = 2 * GAP(s, e, k);
        if (!(e->stops >> k & 1)) {
            /* The end of a floor, just above the feet, is a ledge to step onto. */
            if (-GAP(s, e, DOWN) > s->step)
                continue;
        } else if (rank < best && e->faces != 1u << k) {
            rank = 2 * hw_reach(s, e, k) + 1;
        }
        if (rank >= 0 && rank < best)
            best = rank, nearest = e;
    }
    s->distance = best >> 1;
    return nearest;
}

HW_ARM int hw_between_corners(const hw_sweep *s, const hw_edge *e, hw_fixed margin)
{
    const int width = LENGTH(e, RIGHT) >> HW_FRACTION, height = LENGTH(e, DOWN) >> HW_FRACTION;
    int k;

    for (k = RIGHT; k <= LEFT; k += 2) {
        const int j = e->faces >> k & 1 ? ACROSS(e, k) : ACROSS(e, k) ^ 2;
        if ((int64_t)(GAP(s, e, k) - margin) * height + (int64_t)(GAP(s, e, j) - margin + LENGTH(e, j)) * width >= 0)
            return 0;
    }
    return 1;
}
