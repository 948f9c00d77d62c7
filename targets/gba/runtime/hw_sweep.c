/* Measuring the distance from a box to the lines that were gathered. It is ARM code, and what hw_move runs several
 * times a frame is in IWRAM.
 */
#include "hw_sweep.h"

#define FAR_AWAY HW_PIXELS(127) /* distances to slopes are clamped to this */

#ifndef HW_ASSEMBLY

/* Shift and subtract. The console has no divide instruction, and these quotients are short. */
HW_INLINE uint32_t divide(uint32_t dividend, uint32_t divisor)
{
    uint32_t bit = 1;
    uint32_t quotient = 0;

    while (divisor <= dividend >> 2) {
        divisor <<= 2;
        bit <<= 2;
    }
    divisor <<= 1;
    for (bit <<= 1; bit; bit >>= 1) {
        if (dividend >= divisor) {
            dividend -= divisor;
            quotient |= bit;
        }
        divisor >>= 1;
    }
    return quotient;
}

HW_IWRAM hw_fixed hw_reach(const hw_sweep *sweep, const hw_edge *edge, int dir)
{
    const int side = OTHER_FACE(edge, dir);
    const int along = LENGTH(edge, dir) >> HW_FRACTION;
    const int across = LENGTH(edge, side) >> HW_FRACTION;
    const hw_fixed gap = GAP(sweep, edge, dir);
    const hw_fixed overhang = GAP(sweep, edge, side) + LENGTH(edge, side); /* of its near end, beyond the lane */

    if (!along || !across || overhang <= 0)
        return gap;
    if (along == across)
        return gap + overhang;

    /* The reach, times `across`. ~n is -n - 1, which makes a negative quotient round down. */
    const int64_t scaled = (int64_t)gap * across + (int64_t)overhang * along;
    const int is_past = scaled < 0;
    const int64_t size = is_past ? ~scaled : scaled;
    if (size >= FAR_AWAY * across)
        return is_past ? -FAR_AWAY : FAR_AWAY;

    const hw_fixed quotient = (hw_fixed)divide((uint32_t)size, (uint32_t)across);
    return is_past ? ~quotient : quotient;
}

HW_IWRAM hw_edge *hw_nearest(hw_sweep *sweep, int dir, hw_fixed limit)
{
    /* A rank is twice the distance, plus one for a slope or an end: of two lines met at once, the square one wins. */
    hw_fixed best_rank = 2 * limit;
    hw_edge *nearest = 0;
    const unsigned wanted = DIR_BIT(dir) | (IS_VERTICAL(dir) || !sweep->step ? 0 : DIR_BIT(DOWN));

    FOR_EACH_EDGE(edge, sweep) {
        if (!(edge->stops & wanted) || !IN_LANE(sweep, edge, dir))
            continue;
        hw_fixed rank = 2 * GAP(sweep, edge, dir);
        if (!HAS_DIR(edge->stops, dir)) {
            /* The end of a floor, just above the feet, is a ledge to step onto. */
            if (-GAP(sweep, edge, DOWN) > sweep->step)
                continue;
        } else if (rank < best_rank && edge->faces != DIR_BIT(dir)) {
            rank = 2 * hw_reach(sweep, edge, dir) + 1;
        }
        if (rank >= 0 && rank < best_rank) {
            best_rank = rank;
            nearest = edge;
        }
    }
    sweep->distance = best_rank >> 1;
    return nearest;
}

#else

HW_ASSERT(offsetof(hw_sweep, front) == 0 && offsetof(hw_edge, near) == 0);

/* The C above. r0 is the gap, r3 `along`, r4 `across` and r5 the overhang. */
HW_ASSEMBLY HW_USED hw_fixed hw_reach(HW_UNUSED const hw_sweep *sweep, HW_UNUSED const hw_edge *edge, HW_UNUSED int dir)
{
    __asm__(
        ".syntax unified                            \n"
        "   push    {r4, r5}                        \n"
        "   ldrb    r3, [r1, %[faces]]              \n"
        "   eor     r12, r2, #1                     \n"
        "   mov     r3, r3, lsr r12                 \n"
        "   tst     r3, #1                          \n"
        "   eoreq   r12, r2, #3                     \n" /* `side` */
        "   ldr     r4, [r1, r12, lsl #2]           \n"
        "   ldr     r5, [r0, r12, lsl #2]           \n"
        "   eor     r12, r12, #2                    \n"
        "   ldr     r3, [r1, r12, lsl #2]           \n"
        "   add     r4, r4, r3                      \n"
        "   add     r5, r5, r3                      \n"
        "   ldr     r3, [r1, r2, lsl #2]            \n"
        "   ldr     r0, [r0, r2, lsl #2]            \n"
        "   sub     r0, r3, r0                      \n"
        "   eor     r2, r2, #2                      \n"
        "   ldr     r2, [r1, r2, lsl #2]            \n"
        "   add     r3, r3, r2                      \n"
        "   rsbs    r5, r5, #0                      \n"
        "   rsbsgt  r4, r4, #0                      \n"
        "   rsbsgt  r3, r3, #0                      \n"
        "   ble     3f                              \n"
        "   cmp     r3, r4                          \n"
        "   addeq   r0, r0, r5                      \n"
        "   beq     3f                              \n"

        /* r1 and r2 are `size`, and r5 is all ones if the box is past the line. */
        "   mov     r3, r3, lsr %[fraction]         \n"
        "   mov     r4, r4, lsr %[fraction]         \n"
        "   smull   r1, r2, r0, r4                  \n"
        "   smlal   r1, r2, r5, r3                  \n"
        "   mov     r5, r2, asr #31                 \n"
        "   eor     r1, r1, r5                      \n"
        "   mov     r0, %[far_away]                 \n"
        "   mul     r3, r0, r4                      \n"
        "   eor     r2, r2, r5                      \n"
        "   cmp     r2, #0                          \n"
        "   cmpeq   r1, r3                          \n"
        "   addhs   r0, r0, r5                      \n"
        "   bhs     2f                              \n"

        "   mov     r0, #0                          \n" /* divide: r3 counts the bits */
        "   mov     r3, #2                          \n"
        "0: cmp     r4, r1, lsr #2                  \n"
        "   movls   r4, r4, lsl #2                  \n"
        "   addls   r3, r3, #2                      \n"
        "   bls     0b                              \n"
        "1: cmp     r1, r4, lsl #1                  \n"
        "   subhs   r1, r1, r4, lsl #1              \n"
        "   adc     r0, r0, r0                      \n"
        "   mov     r1, r1, lsl #1                  \n"
        "   subs    r3, r3, #1                      \n"
        "   bne     1b                              \n"
        "2: eor     r0, r0, r5                      \n"
        "3: pop     {r4, r5}                        \n"
        "   bx      lr                              \n"
        :
        : [faces] "i"(offsetof(hw_edge, faces)), [fraction] "i"(HW_FRACTION), [far_away] "i"(FAR_AWAY));
}

/* The C above. r2 is the best rank, r3 the line that has it, r4 this line, r5 the end and r6 `wanted`.
 * r7 and r8 are the two directions across, and r9 the box's front in the first. */
HW_ASSEMBLY HW_USED hw_edge *hw_nearest(HW_UNUSED hw_sweep *sweep, HW_UNUSED int dir, HW_UNUSED hw_fixed limit)
{
    __asm__(
        ".syntax unified                           \n"
        "   push    {r4-r10, lr}                   \n"
        "   mov     r2, r2, lsl #1                 \n"
        "   mov     r3, #0                         \n"
        "   add     r4, r0, %[edges] - %c[edge_size]\n"
        "   ldr     r5, [r0, %[end]]               \n"
        "   sub     r5, r5, %[edge_size]           \n"
        "   mov     r6, #1                         \n"
        "   mov     r6, r6, lsl r1                 \n"
        "   tst     r1, #1                         \n"
        "   bne     0f                             \n"
        "   ldr     r12, [r0, %[step]]             \n"
        "   cmp     r12, #0                        \n"
        "   orrne   r6, r6, %[down]                \n"
        "0: eor     r7, r1, #1                     \n"
        "   eor     r8, r1, #3                     \n"
        "   ldr     r9, [r0, r7, lsl #2]           \n"

        "1: cmp     r4, r5                         \n"
        "   beq     5f                             \n"
        "   add     r4, r4, %[edge_size]           \n"
        "   ldrb    lr, [r4, %[stops]]             \n"
        "   ands    lr, lr, r6                     \n"
        "   beq     1b                             \n"
        "   ldr     r12, [r4, r7, lsl #2]          \n" /* is it in the lane? */
        "   cmp     r12, r9                        \n"
        "   bge     1b                             \n"
        "   ldr     r12, [r4, r8, lsl #2]          \n"
        "   ldr     r10, [r0, r8, lsl #2]          \n"
        "   cmp     r12, r10                       \n"
        "   bge     1b                             \n"
        "   ldr     r12, [r4, r1, lsl #2]          \n"
        "   ldr     r10, [r0, r1, lsl #2]          \n"
        "   sub     r12, r12, r10                  \n"
        "   cmp     r2, r12, lsl #1                \n"
        "   ble     1b                             \n"
        "   mov     r10, #1                        \n"
        "   ands    r10, lr, r10, lsl r1           \n"
        "   beq     3f                             \n"
        "   ldrb    lr, [r4, %[faces]]             \n"
        "   cmp     lr, r10                        \n"
        "   bne     4f                             \n"
        "2: movs    r12, r12, lsl #1               \n"
        "   movpl   r2, r12                        \n"
        "   movpl   r3, r4                         \n"
        "   b       1b                             \n"

        "3: ldr     lr, [r0, %[feet]]              \n" /* a ledge */
        "   ldr     r10, [r4, %[feet]]             \n"
        "   sub     lr, lr, r10                    \n"
        "   ldr     r10, [r0, %[step]]             \n"
        "   cmp     lr, r10                        \n"
        "   ble     2b                             \n"
        "   b       1b                             \n"

        "4: push    {r0-r3}                        \n" /* a slope or an end */
        "   mov     r2, r1                         \n"
        "   mov     r1, r4                         \n"
        "   bl      hw_reach                       \n"
        "   mov     r12, r0, lsl #1                \n"
        "   pop     {r0-r3}                        \n"
        "   adds    r12, r12, #1                   \n"
        "   bmi     1b                             \n"
        "   cmp     r12, r2                        \n"
        "   movlt   r2, r12                        \n"
        "   movlt   r3, r4                         \n"
        "   b       1b                             \n"

        "5: mov     r2, r2, asr #1                 \n"
        "   str     r2, [r0, %[distance]]          \n"
        "   mov     r0, r3                         \n"
        "   pop     {r4-r10, lr}                   \n"
        "   bx      lr                             \n"
        :
        : [edges] "i"(offsetof(hw_sweep, edges)), [edge_size] "i"(sizeof(hw_edge)), [end] "i"(offsetof(hw_sweep, end)),
          [step] "i"(offsetof(hw_sweep, step)), [distance] "i"(offsetof(hw_sweep, distance)),
          [stops] "i"(offsetof(hw_edge, stops)), [faces] "i"(offsetof(hw_edge, faces)),
          [feet] "i"(DOWN * sizeof(hw_fixed)), [down] "i"(DIR_BIT(DOWN)));
}

#endif

HW_ARM int hw_between_corners(const hw_sweep *sweep, const hw_edge *edge, hw_fixed margin)
{
    const int width = LENGTH(edge, RIGHT) >> HW_FRACTION;
    const int height = LENGTH(edge, DOWN) >> HW_FRACTION;

    for (int dir = RIGHT; dir <= LEFT; dir += LEFT - RIGHT) {
        const int side = HAS_DIR(edge->faces, dir) ? OTHER_FACE(edge, dir) : OPPOSITE(OTHER_FACE(edge, dir));
        const hw_fixed gap = GAP(sweep, edge, dir) - margin;
        const hw_fixed overhang = GAP(sweep, edge, side) - margin + LENGTH(edge, side);
        if ((int64_t)gap * height + (int64_t)overhang * width >= 0)
            return 0;
    }
    return 1;
}
