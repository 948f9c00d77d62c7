/* Hit tests on a .poly: boxes first, then separating axes between convex pieces. Nothing divides.
 *
 * A piece's edges are always tested in its own frame's coordinates, so a mirror never reverses them.
 */
#include "hw_private.h"

/* A frame starts with its box, as two points, then these two words. A piece is its box and one word. */
enum { MIRROR_AND_PIECES = 2, RINGS_AND_POINTS, FRAME_WORDS, PIECE_WORDS = 3, RING_WORDS = 2, HEADER_WORDS = 4 };

#define X(point) ((int16_t)(point))
#define Y(point) ((int32_t)(point) >> 16)

/* A frame's tables, and how its coordinates become another's: x * sign + dx, y + dy. */
typedef struct {
    const hw_word *pieces, *end, *points;
    int sign, dx, dy;
} side;

HW_INLINE void open_frame(side *s, const hw_figure *figure)
{
    const hw_word *bank = (const hw_word *)figure->poly, *frame = bank + bank[HEADER_WORDS + figure->frame] / 4;
    const uint32_t counts = frame[MIRROR_AND_PIECES];
    s->pieces = frame + FRAME_WORDS, s->end = s->pieces + (counts >> 16) * PIECE_WORDS;
    s->points = s->end + (frame[RINGS_AND_POINTS] & 0xffff) * RING_WORDS;
    s->sign = figure->how & HW_MIRRORED ? -1 : 1;
    s->dx = figure->x + (s->sign < 0 ? X(counts) : 0), s->dy = figure->y;
}

/* A box of `s`, in the other frame's coordinates. Its right and bottom are not inclusive here. */
HW_INLINE void move_box(hw_box *box, const side *s, const hw_word *corners)
{
    const uint32_t low = corners[0], high = corners[1];
    box->x0 = s->dx + (s->sign < 0 ? -X(high) : X(low)), box->y0 = s->dy + Y(low);
    box->x1 = s->dx + (s->sign < 0 ? -X(low) : X(high)), box->y1 = s->dy + Y(high);
}

HW_INLINE int boxes_meet(const hw_box *box, const hw_word *corners)
{
    const uint32_t low = corners[0], high = corners[1];
    return Y(low) < box->y1 && Y(high) > box->y0 && X(low) < box->x1 && X(high) > box->x0;
}

/* Whether one edge of a piece of `own` has all of a piece of `other` outside it. */
HW_IWRAM static int separates(const side *own, uint32_t own_span, const side *other, uint32_t other_span)
{
    const hw_word *corner = own->points + (own_span & 0xffff), *const end = corner + (own_span >> 16);
    const hw_word *const first = other->points + (other_span & 0xffff), *const last = first + (other_span >> 16);
    uint32_t from = end[-1], inside = *first; /* the point that was inside the last edge is tried first */

    while (corner != end) {
        const uint32_t to = *corner++;
        const int across = Y(to) - Y(from), down = X(from) - X(to); /* the outward normal */
        const int edge = across * (X(from) - other->dx) + down * (Y(from) - other->dy), mirrored = across * other->sign;
        const hw_word *point = last;
        while (mirrored * X(inside) + down * Y(inside) >= edge) {
            if (point == first)
                return 1;
            inside = *--point;
        }
        from = to;
    }
    return 0;
}

HW_IWRAM int hw_poly_hit(const hw_figure *figure_a, const hw_figure *figure_b)
{
    const hw_word *p, *q;
    hw_box all_of_b, box;
    side a, b;

    open_frame(&a, figure_a);
    open_frame(&b, figure_b);
    b.dx = (b.dx - a.dx) * a.sign, b.dy -= a.dy, b.sign *= a.sign;
    a.dx = -b.dx * b.sign, a.dy = -b.dy, a.sign = b.sign;
    move_box(&all_of_b, &b, b.pieces - FRAME_WORDS);
    if (!boxes_meet(&all_of_b, a.pieces - FRAME_WORDS))
        return 0;
    for (p = a.pieces; p != a.end; p += PIECE_WORDS) {
        if (!boxes_meet(&all_of_b, p))
            continue;
        move_box(&box, &a, p);
        for (q = b.pieces; q != b.end; q += PIECE_WORDS)
            if (boxes_meet(&box, q) && !separates(&a, p[2], &b, q[2]) && !separates(&b, q[2], &a, p[2]))
                return 1;
    }
    return 0;
}

HW_ARM int hw_poly_contains(const hw_figure *figure, int x, int y)
{
    const hw_word *piece;
    hw_box pixel;
    side s;

    open_frame(&s, figure);
    pixel.x0 = s.sign < 0 ? s.dx - x - 1 : x - s.dx, pixel.y0 = y - s.dy;
    pixel.x1 = pixel.x0 + 1, pixel.y1 = pixel.y0 + 1;
    if (!boxes_meet(&pixel, s.pieces - FRAME_WORDS))
        return 0;
    for (piece = s.pieces; piece != s.end; piece += PIECE_WORDS) {
        const hw_word *corner, *end;
        uint32_t from;
        if (!boxes_meet(&pixel, piece))
            continue;
        corner = s.points + (piece[2] & 0xffff), end = corner + (piece[2] >> 16);
        /* In half pixels, since a centre is halfway between corners. */
        for (from = end[-1]; corner != end; from = *corner++)
            if ((Y(*corner) - Y(from)) * (2 * (pixel.x0 - X(from)) + 1) > (X(*corner) - X(from)) * (2 * (pixel.y0 - Y(from)) + 1))
                break;
        if (corner == end)
            return 1;
    }
    return 0;
}
