/* Queries on the classic segment tree, in one pass with no stack.
 *
 * Descend to the leaf that holds the box's left edge: every line listed on the way spans that edge. The
 * other nodes in range are those that follow the leaf in the file, since it is in pre-order. There, a
 * line is taken only at the node where it starts, so none is reported twice.
 */
#include "hw_private.h"

#ifndef HW_ASSEMBLY

HW_IWRAM int hw_tree_query(const void *bank, const void *tree, const hw_box *box, uint16_t *out, int max)
{
    enum { LEFT, RIGHT, FIRST, LAST, LIST };
    const uint16_t *node = (const uint16_t *)tree;
    const int x0 = HW_MAX(box->x0, node[FIRST]), x1 = HW_MIN(box->x1, node[LAST]);
    const int y0 = box->y0, y1 = box->y1;
    int count = 0, descending = 1;

    if (x0 > x1 || y0 > y1)
        return 0;
    for (;;) {
        const uint16_t *at = node + LIST;
        unsigned index;
        while ((index = *at++) != 0) {
            const hw_word *line = (const hw_word *)bank + 3 * index;
            const uint32_t a = line[0], b = line[1];
            const int ya = (int)(a >> 16), yb = (int)(b >> 16);
            if ((ya < y0 && yb < y0) || (ya > y1 && yb > y1))
                continue;
            if (!descending && HW_MIN(a & 0xffff, b & 0xffff) != node[FIRST])
                continue;
            if (count < max)
                out[count] = (uint16_t)index;
            count++;
        }
        at += (at - node) & 1;
        if (!node[LEFT]) {
            if (node[LAST] >= x1)
                return count;
            descending = 0;
        } else if (descending && at[LAST] < x0) {
            at = node + 2 * node[RIGHT];
        }
        node = at;
    }
}

#else

/* Take the next line of a list, and go back to label 1 unless it meets the box in y. A line's end is the
 * word y << 16 | x, so it compares against r6 and r7 without being unpacked. */
#define NEXT_LINE(list_ends)         \
    "1: ldrh  r10, [r1], #2      \n" \
    "   adds  r11, r10, r10, lsl #1 \n" \
    "   beq   " list_ends "      \n" \
    "2: add   r11, r0, r11, lsl #2 \n" \
    "   ldmia r11, {r11, r12}    \n" \
    "   cmp   r11, r6            \n" \
    "   cmplo r12, r6            \n" \
    "   blo   1b                 \n" \
    "   cmp   r11, r7            \n" \
    "   cmphi r12, r7            \n" \
    "   bhi   1b                 \n"

#define TAKE_LINE                    \
    "   cmp   r2, lr             \n" \
    "   strhlt r10, [r3], #2     \n" \
    "   add   r2, r2, #1         \n" \
    "   b     1b                 \n"

/* r0 bank, r1 cursor, r2 count, r3 out, r4 x0 << 16, r5 x1 << 16, r6 y0 << 16, r7 y1 << 16 | 0xffff,
 * r8 the node's children, r9 its span (last << 16 | first), lr max. */
HW_ASSEMBLY int hw_tree_query(HW_UNUSED const void *bank, HW_UNUSED const void *tree,
                              HW_UNUSED const hw_box *box, HW_UNUSED uint16_t *out, HW_UNUSED int max)
{
    __asm__(
        ".syntax unified             \n"
        "   push  {r4-r11, lr}       \n"
        "   ldmia r2, {r4, r6, r10, r11} \n"
        "   ldmia r1!, {r8, r9}      \n"
        "   ldr   lr, [sp, #36]      \n"
        "   mov   r2, #0             \n"
        /* Clip the box to the root's span and to halfwords. */
        "   mov   r12, r9, lsl #16   \n"
        "   cmp   r4, r12, lsr #16   \n"
        "   movlt r4, r12, lsr #16   \n"
        "   cmp   r10, r9, lsr #16   \n"
        "   movgt r10, r9, lsr #16   \n"
        "   bic   r6, r6, r6, asr #31 \n"
        "   mvn   r12, #0            \n"
        "   cmp   r11, r12, lsr #16  \n"
        "   movgt r11, r12, lsr #16  \n"
        "   cmp   r4, r10            \n"
        "   cmple r6, r11            \n"
        "   bgt   9f                 \n"
        "   mov   r4, r4, lsl #16    \n"
        "   mov   r5, r10, lsl #16   \n"
        "   mov   r6, r6, lsl #16    \n"
        "   mov   r7, r11, lsl #16   \n"
        "   orr   r7, r7, r12, lsr #16 \n"

        /* The descent. The node's own address waits on the stack, for its right child. */
        "   sub   sp, sp, #4         \n"
        "   str   r1, [sp]           \n"
        NEXT_LINE("3f")
        TAKE_LINE
        "3: add   r1, r1, #2         \n"
        "   bic   r1, r1, #3         \n"
        "   movs  r12, r8, lsr #16   \n"
        "   beq   4f                 \n"
        "   ldmia r1!, {r8, r9}      \n"
        "   cmp   r9, r4             \n"
        "   ldrlo r1, [sp]           \n"
        "   addlo r1, r1, r12, lsl #2 \n"
        "   ldmdblo r1, {r8, r9}     \n"
        "   str   r1, [sp]           \n"
        "   ldrh  r10, [r1], #2      \n"
        "   adds  r11, r10, r10, lsl #1 \n"
        "   bne   2b                 \n"
        "   b     3b                 \n"
        "4: add   sp, sp, #4         \n"
        "   b     6f                 \n"

        /* The nodes after it, up to the leaf that holds x1. */
        NEXT_LINE("5f")
        "   mov   r11, r11, lsl #16  \n"
        "   cmp   r11, r12, lsl #16  \n"
        "   movhi r11, r12, lsl #16  \n"
        "   cmp   r11, r9, lsl #16   \n"
        "   bne   1b                 \n"
        TAKE_LINE
        "5: add   r1, r1, #2         \n"
        "   bic   r1, r1, #3         \n"
        "6: cmp   r9, r5             \n"
        "   rsbshs r8, r8, #0        \n" /* carry stays set only if there are no children */
        "   bhs   9f                 \n"
        "   ldmia r1!, {r8, r9}      \n"
        "   ldrh  r10, [r1], #2      \n"
        "   adds  r11, r10, r10, lsl #1 \n"
        "   bne   2b                 \n"
        "   add   r1, r1, #2         \n"
        "   b     6b                 \n"

        "9: mov   r0, r2             \n"
        "   pop   {r4-r11, lr}       \n"
        "   bx    lr                 \n");
}

#endif
