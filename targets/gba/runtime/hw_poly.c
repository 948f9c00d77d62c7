/* Hit tests on a .poly: boxes first, then separating axes between convex pieces. Nothing divides.
 * hw_poly_hit is ARM code in IWRAM, and takes about 1,200 cycles when two 32 by 32 frames' boxes overlap.
 * hw_poly_contains runs from ROM.
 *
 * A piece's edges are always tested in its own frame's coordinates, so a mirror never reverses them.
 */
#include "hw_private.h"

/* Beside the assembly, the C serves only hw_poly_contains, which is quicker from ROM as Thumb. */
#ifdef HW_ASSEMBLY
#define POLY_INLINE static inline
#define POLY_CONTAINS
#else
#define POLY_INLINE HW_INLINE
#define POLY_CONTAINS HW_ARM
#endif

/* A point is read as one word, and so are a box's corners and a piece's span of points. */
#define X(point) HW_SIGNED_LOW(point)
#define Y(point) HW_SIGNED_HIGH(point)
#define SPAN(piece) HW_WORD_AT((piece)->first_point)
#define FIRST_POINT(span) HW_LOW(span)
#define POINT_COUNT(span) HW_HIGH(span)

HW_ASSERT_WORD(hw_poly_point, x, y);
HW_ASSERT_WORD(hw_poly_bounds, left, top);
HW_ASSERT_WORD(hw_poly_bounds, right, bottom);
HW_ASSERT_WORD(hw_poly_frame, mirror, piece_count);
HW_ASSERT_WORD(hw_poly_piece, first_point, point_count);

/* A frame's tables, and how its coordinates become another's: x * sign + dx, y + dy. */
typedef struct {
    const hw_poly_piece *pieces;
    const hw_poly_piece *end;
    const hw_word *points;
    int sign;
    int dx, dy;
} placed_frame;

#define FRAME_BOUNDS(placed) (&((const hw_poly_frame *)(const void *)(placed)->pieces - 1)->bounds)

POLY_INLINE void place_frame(placed_frame *placed, const hw_figure *figure)
{
    const uint32_t *offsets = HW_AT(figure->poly, sizeof(hw_poly_header));
    const hw_poly_frame *frame = HW_AT(figure->poly, offsets[figure->frame]);
    const uint32_t mirror_and_count = HW_WORD_AT(frame->mirror);

    placed->pieces = (const void *)(frame + 1);
    placed->end = placed->pieces + HW_HIGH(mirror_and_count);
    placed->points = HW_AT(placed->end, frame->ring_count * sizeof(hw_poly_ring));
    placed->sign = figure->how & HW_MIRRORED ? -1 : 1;
    placed->dx = figure->x + (placed->sign < 0 ? HW_SIGNED_LOW(mirror_and_count) : 0);
    placed->dy = figure->y;
}

POLY_INLINE int box_meets(const hw_box *box, const hw_poly_bounds *bounds)
{
    const uint32_t top_left = HW_WORD_AT(bounds->left);
    const uint32_t bottom_right = HW_WORD_AT(bounds->right);

    return Y(top_left) < box->y1 && Y(bottom_right) > box->y0 && X(top_left) < box->x1 && X(bottom_right) > box->x0;
}

#ifndef HW_ASSEMBLY

/* Bounds of `placed`, in the other frame's coordinates. The box's right and bottom are not inclusive here. */
POLY_INLINE void move_bounds(hw_box *box, const placed_frame *placed, const hw_poly_bounds *bounds)
{
    const uint32_t top_left = HW_WORD_AT(bounds->left);
    const uint32_t bottom_right = HW_WORD_AT(bounds->right);

    box->x0 = placed->dx + (placed->sign < 0 ? -X(bottom_right) : X(top_left));
    box->y0 = placed->dy + Y(top_left);
    box->x1 = placed->dx + (placed->sign < 0 ? -X(top_left) : X(bottom_right));
    box->y1 = placed->dy + Y(bottom_right);
}

/* Whether one edge of a piece of frame `a` has all of a piece of frame `b` outside it. */
HW_IWRAM static int separates(const placed_frame *a, uint32_t span_a, const placed_frame *b, uint32_t span_b)
{
    const hw_word *corner = a->points + FIRST_POINT(span_a);
    const hw_word *const end_a = corner + POINT_COUNT(span_a);
    const hw_word *const first_b = b->points + FIRST_POINT(span_b);
    const hw_word *const end_b = first_b + POINT_COUNT(span_b);
    uint32_t from = end_a[-1];
    uint32_t inside = *first_b; /* the point that was inside the last edge is tried first */

    while (corner != end_a) {
        const uint32_t to = *corner++;
        const int normal_x = Y(to) - Y(from); /* outwards */
        const int normal_y = X(from) - X(to);
        const int edge = normal_x * (X(from) - b->dx) + normal_y * (Y(from) - b->dy);
        const int normal_x_in_b = normal_x * b->sign;
        const hw_word *point = end_b;

        while (normal_x_in_b * X(inside) + normal_y * Y(inside) >= edge) {
            if (point == first_b)
                return 1;
            inside = *--point;
        }
        from = to;
    }
    return 0;
}

HW_IWRAM int hw_poly_hit(const hw_figure *figure_a, const hw_figure *figure_b)
{
    placed_frame a;
    placed_frame b;
    hw_box all_of_b;

    place_frame(&a, figure_a);
    place_frame(&b, figure_b);

    /* Both led to the screen's coordinates. Make each lead to the other's. */
    b.dx = (b.dx - a.dx) * a.sign;
    b.dy -= a.dy;
    b.sign *= a.sign;
    a.dx = -b.dx * b.sign;
    a.dy = -b.dy;
    a.sign = b.sign;

    move_bounds(&all_of_b, &b, FRAME_BOUNDS(&b));
    if (!box_meets(&all_of_b, FRAME_BOUNDS(&a)))
        return 0;
    for (const hw_poly_piece *piece_a = a.pieces; piece_a != a.end; piece_a++) {
        hw_box box;
        if (!box_meets(&all_of_b, &piece_a->bounds))
            continue;
        move_bounds(&box, &a, &piece_a->bounds);
        for (const hw_poly_piece *piece_b = b.pieces; piece_b != b.end; piece_b++)
            if (box_meets(&box, &piece_b->bounds) && !separates(&a, SPAN(piece_a), &b, SPAN(piece_b)) &&
                !separates(&b, SPAN(piece_b), &a, SPAN(piece_a)))
                return 1;
    }
    return 0;
}

#else

HW_ASSERT(offsetof(hw_figure, frame) == 4 && offsetof(hw_figure, x) == 8 && offsetof(hw_figure, how) == 16);
HW_ASSERT(offsetof(hw_poly_frame, bounds) == 0 && offsetof(hw_poly_frame, mirror) == 8 && HW_MIRRORED == 1);
HW_ASSERT(offsetof(hw_poly_piece, bounds) == 0 && offsetof(hw_poly_piece, first_point) == 8);
HW_ASSERT(sizeof(hw_poly_piece) == 12 && sizeof(hw_poly_ring) == 8);

/* Sets "greater" if the box from (-r0, -r1) to (r2, r3) meets the bounds whose corners are r10 and r11. */
#define BOX_MEETS                                      \
    "   cmp     r3, r10, asr #16                \n" \
    "   cmngt   r1, r11, asr #16                \n" \
    "   movgt   lr, r10, lsl #16                \n" \
    "   cmpgt   r2, lr, asr #16                 \n" \
    "   movgt   lr, r11, lsl #16                \n" \
    "   cmngt   r0, lr, asr #16                 \n"

/* The C above, in half the bytes. One frame's coordinates become the other's by a mirror if r7 is set, and then by
 * adding (r8, r9). */
HW_ASSEMBLY int hw_poly_hit(HW_UNUSED const hw_figure *figure_a, HW_UNUSED const hw_figure *figure_b)
{
    __asm__(
        ".syntax unified                            \n"
        "   push    {r4-r11, lr}                    \n"
        "   bl      5f                              \n" /* b */
        "   push    {r4-r6}                         \n"
        "   push    {r7-r11}                        \n"
        "   mov     r1, r0                          \n"
        "   bl      5f                              \n" /* a */
        "   pop     {r0-r3, r12}                    \n"
        "   sub     r8, r1, r8                      \n"
        "   sub     r9, r2, r9                      \n"
        "   cmp     r7, #0                          \n"
        "   rsbne   r8, r8, #0                      \n"
        "   eor     r7, r7, r0                      \n"
        "   bl      6f                              \n"

        /* The stack holds all of b as a box, a's points, and then b's pieces, their end and its points. */
        "   push    {r0-r3, r6}                     \n"
        BOX_MEETS
        "   ble     3f                              \n"
        "   cmp     r7, #0                          \n" /* from here on, a leads to b */
        "   rsbeq   r8, r8, #0                      \n"
        "   rsb     r9, r9, #0                      \n"

        "1: cmp     r4, r5                          \n" /* each piece of a */
        "   beq     3f                              \n"
        "   ldmia   r4, {r10, r11}                  \n"
        "   add     r4, r4, %[piece_size]           \n"
        "   ldmia   sp, {r0-r3}                     \n"
        BOX_MEETS
        "   ble     1b                              \n"
        "   mov     r3, r10                         \n"
        "   mov     r12, r11                        \n"
        "   bl      6f                              \n"
        "   ldr     r6, [sp, #20]                   \n"
        "   ldr     r12, [sp, #24]                  \n"

        "2: cmp     r6, r12                         \n" /* each piece of b */
        "   beq     1b                              \n"
        "   ldmia   r6, {r10, r11}                  \n"
        "   add     r6, r6, %[piece_size]           \n"
        BOX_MEETS
        "   ble     2b                              \n"
        "   ldr     r10, [sp, #16]                  \n"
        "   ldr     r11, [sp, #28]                  \n"
        "   push    {r0-r9, r12}                    \n"
        "   ldrh    r0, [r6, #-4]                   \n" /* each first point, and each last one plus r7 */
        "   ldrh    r1, [r6, #-2]                   \n"
        "   ldrh    r2, [r4, #-4]                   \n"
        "   ldrh    r3, [r4, #-2]                   \n"
        "   sub     r7, r7, #4                      \n"
        "   add     r0, r11, r0, lsl #2             \n"
        "   add     r1, r0, r1, lsl #2              \n"
        "   add     r1, r1, r7                      \n"
        "   add     r2, r10, r2, lsl #2             \n"
        "   add     r3, r2, r3, lsl #2              \n"
        "   add     r3, r3, r7                      \n"
        "   bl      7f                              \n"
        "   blhi    7f                              \n"
        "   pop     {r0-r9, r12}                    \n"
        "   bls     2b                              \n"
        "   mov     r0, #1                          \n"
        "   b       4f                              \n"
        "3: mov     r0, #0                          \n"
        "4: add     sp, sp, #32                     \n"
        "   pop     {r4-r11, lr}                    \n"
        "   bx      lr                              \n"

        /* place_frame of figure r1: its pieces r4 to r5, its points r6, and its bounds r10 and r11. */
        "5: ldmia   r1, {r4, r5, r8, r9, r12}       \n"
        "   add     r5, r4, r5, lsl #2              \n"
        "   ldr     r5, [r5, %[offsets]]            \n"
        "   add     r4, r4, r5                      \n"
        "   ands    r7, r12, %[mirrored]            \n"
        "   ldmia   r4, {r10-r12}                   \n"
        "   movne   r5, r12, lsl #16                \n"
        "   addne   r8, r8, r5, asr #16             \n"
        "   ldrh    r6, [r4, %[ring_count]]         \n"
        "   add     r4, r4, %[frame_size]           \n"
        "   mov     r5, r12, lsr #16                \n"
        "   add     r5, r5, r5, lsl #1              \n"
        "   add     r5, r4, r5, lsl #2              \n"
        "   add     r6, r5, r6, lsl #3              \n"
        "   bx      lr                              \n"

        /* move_bounds of the corners r3 and r12, to a box for BOX_MEETS. */
        "6: cmp     r7, #0                          \n"
        "   mov     r0, r3, lsl #16                 \n"
        "   mov     r1, r12, lsl #16                \n"
        "   addeq   r2, r8, r1, asr #16             \n"
        "   subne   r2, r8, r0, asr #16             \n"
        "   addeq   r0, r8, r0, asr #16             \n"
        "   subne   r0, r8, r1, asr #16             \n"
        "   rsb     r0, r0, #0                      \n"
        "   add     r1, r9, r3, asr #16             \n"
        "   rsb     r1, r1, #0                      \n"
        "   add     r3, r9, r12, asr #16            \n"
        "   bx      lr                              \n"

        /* separates, with the edges of r0 to r1 and the points r2 to r3. It sets "higher" if none does, and then swaps
         * the pieces' parts. r4 is a corner, (r5, r6) the normal, r10 `edge` and r11 `inside`. */
        "7: push    {r0, r1, lr}                    \n"
        "   bic     r4, r1, #1                      \n"
        "   ldr     r4, [r4]                        \n"
        "   ldr     r11, [r2]                       \n"
        "8: mov     r5, r4, asr #16                 \n"
        "   mov     r6, r4, lsl #16                 \n"
        "   ldr     r4, [r0], #4                    \n"
        "   mov     r12, r4, lsl #16                \n"
        "   rsb     r5, r5, r4, asr #16             \n"
        "   mov     r6, r6, asr #16                 \n"
        "   sub     r6, r6, r12, asr #16            \n"
        "   rsb     r12, r8, r12, asr #16           \n"
        "   mul     r10, r12, r5                    \n"
        "   rsb     r12, r9, r4, asr #16            \n"
        "   mla     r10, r12, r6, r10               \n"
        "   tst     r1, #1                          \n"
        "   rsbne   r5, r5, #0                      \n"
        "   bic     r12, r3, #1                     \n"
        "9: mov     r7, r11, lsl #16                \n"
        "   mov     r7, r7, asr #16                 \n"
        "   mul     lr, r7, r5                      \n"
        "   mov     r7, r11, asr #16                \n"
        "   mla     lr, r7, r6, lr                  \n"
        "   cmp     lr, r10                         \n"
        "   blt     10f                             \n"
        "   cmp     r12, r2                         \n"
        "   ldrhs   r11, [r12], #-4                 \n"
        "   bhs     9b                              \n"
        "   pop     {r2, r3, pc}                    \n"
        "10:cmp     r0, r1                          \n"
        "   bls     8b                              \n"
        "   tst     r1, #1                          \n"
        "   rsbeq   r8, r8, #0                      \n"
        "   rsb     r9, r9, #0                      \n"
        "   cmp     r0, r1                          \n"
        "   mov     r0, r2                          \n"
        "   mov     r1, r3                          \n"
        "   pop     {r2, r3, pc}                    \n"
        :
        : [offsets] "i"(sizeof(hw_poly_header)), [frame_size] "i"(sizeof(hw_poly_frame)),
          [ring_count] "i"(offsetof(hw_poly_frame, ring_count)), [piece_size] "i"(sizeof(hw_poly_piece)),
          [mirrored] "i"(HW_MIRRORED));
}

#endif

/* Whether a piece holds the centre of pixel (x, y). It works in half pixels, since a centre is between corners. */
POLY_INLINE int piece_contains(const placed_frame *placed, uint32_t span, int x, int y)
{
    const hw_word *corner = placed->points + FIRST_POINT(span);
    const hw_word *const end = corner + POINT_COUNT(span);
    uint32_t from = end[-1];

    while (corner != end) {
        const uint32_t to = *corner++;
        if ((Y(to) - Y(from)) * (2 * (x - X(from)) + 1) > (X(to) - X(from)) * (2 * (y - Y(from)) + 1))
            return 0;
        from = to;
    }
    return 1;
}

POLY_CONTAINS int hw_poly_contains(const hw_figure *figure, int x, int y)
{
    placed_frame placed;
    hw_box pixel;

    place_frame(&placed, figure);
    pixel.x0 = placed.sign < 0 ? placed.dx - x - 1 : x - placed.dx;
    pixel.y0 = y - placed.dy;
    pixel.x1 = pixel.x0 + 1;
    pixel.y1 = pixel.y0 + 1;
    if (!box_meets(&pixel, FRAME_BOUNDS(&placed)))
        return 0;
    for (const hw_poly_piece *piece = placed.pieces; piece != placed.end; piece++)
        if (box_meets(&pixel, &piece->bounds) && piece_contains(&placed, SPAN(piece), pixel.x0, pixel.y0))
            return 1;
    return 0;
}
