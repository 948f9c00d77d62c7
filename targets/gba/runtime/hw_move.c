/* A body's move: the movers near it, and then one stride or several. hw_move is ARM code in IWRAM. Movers that are
 * near, and the splitting of long moves, are handled from ROM.
 */
#include "hw_move.h"

#define IS_WITHIN(value, limit) ((uint32_t)(value) + (limit) <= 2u * (limit)) /* from -limit to limit */
#define IS_ONE_STRIDE(dx, dy) (IS_WITHIN(dx, MAX_STRIDE) && IS_WITHIN(dy, MAX_STRIDE))

/* How far from the body a usual move can reach. */
#define REACH(body) (HW_ABS((body)->vx) + HW_ABS((body)->vy) + (body)->step + PIXEL)

/* Start to list the movers of an area that holds all that a usual move can reach, so that one look at them serves. */
static void start_mover_list(hw_sweep *sweep, const hw_body *body)
{
    const hw_fixed reach = REACH(body);

    sweep->has_movers = 1;
    sweep->movers.count = 0;
    sweep->movers.area.x0 = (body->x - reach) >> HW_FRACTION;
    sweep->movers.area.y0 = (body->y - reach) >> HW_FRACTION;
    sweep->movers.area.x1 = (sweep->front[RIGHT] + reach) >> HW_FRACTION;
    sweep->movers.area.y1 = (sweep->front[DOWN] + reach) >> HW_FRACTION;
}

/* List a mover that a quick look could not rule out. */
HW_ROM HW_USED void hw_meet_mover(hw_sweep *sweep, const hw_level *level, const hw_body *body,
                                  const hw_mover *mover)
{
    if (!sweep->has_movers)
        start_mover_list(sweep, body);
    hw_list_mover(&sweep->movers, level, mover);
}

/* Split a move that is too long for one stride, or has too many lines in reach. */
HW_ROM HW_USED void hw_move_in_strides(hw_sweep *sweep, const hw_level *level, hw_body *body, unsigned how)
{
    hw_fixed rest_x = body->vx;
    hw_fixed rest_y = body->vy;
    hw_fixed dx = rest_x;
    hw_fixed dy = rest_y;
    int strides = 1;

    if (level->mover_count && !sweep->has_movers)
        start_mover_list(sweep, body);
    while (!IS_WITHIN(dx, MIN_STRIDE) || !IS_WITHIN(dy, MIN_STRIDE)) {
        dx /= 2;
        dy /= 2;
        strides *= 2;
        /* Halving drops fractions, and the last stride makes them up. */
        while (IS_ONE_STRIDE(dx, dy) &&
               hw_stride(sweep, level, body, how, strides > 1 ? dx : rest_x, strides > 1 ? dy : rest_y)) {
            if (!--strides)
                return;
            rest_x -= dx;
            rest_y -= dy;
        }
    }
    sweep->touched |= HW_CROWDED;
}

#ifndef HW_ASSEMBLY

/* If all the movers are far away, this is all that they cost. */
HW_INLINE void list_movers(hw_sweep *sweep, const hw_level *level, const hw_body *body)
{
    const hw_fixed margin = REACH(body) + PIXEL + MAX_MOVER_MARGIN;
    const hw_fixed left = body->x - margin;
    const hw_fixed top = body->y - margin;
    const hw_fixed right = body->x + body->width + margin;
    const hw_fixed bottom = body->y + body->height + margin;

    for (int i = 0; i < level->mover_count; i++)
        if (!IS_MOVER_OUTSIDE(&level->movers[i], left, top, right, bottom))
            hw_meet_mover(sweep, level, body, &level->movers[i]);
}

HW_IWRAM_SMALL unsigned hw_move(const hw_level *level, hw_body *body, unsigned how)
{
    hw_sweep sweep;

    SET_BOX(&sweep, body->x, body->y, body->width, body->height);
    sweep.touched = body->touched & (HW_FLOOR | HW_SLOPE);
    sweep.damage = 0;
    sweep.ladder = 0;
    sweep.has_movers = 0;
    list_movers(&sweep, level, body);
    if (sweep.has_movers)
        hw_ride_movers(&sweep, level, body, how);

    body->wall = 0;
    if (!IS_ONE_STRIDE(body->vx, body->vy) || !hw_stride(&sweep, level, body, how, body->vx, body->vy))
        hw_move_in_strides(&sweep, level, body, how);

    const hw_grid_header *grid = (const hw_grid_header *)level->grid;
    body->x = -sweep.front[LEFT];
    body->y = -sweep.front[UP];
    if (sweep.front[RIGHT] < 0 || sweep.front[DOWN] < 0 || body->x > grid->last_x * PIXEL ||
        body->y > grid->last_y * PIXEL)
        sweep.touched |= HW_OUTSIDE;
    if (!(sweep.touched & HW_FLOOR))
        body->floor = 0;
    body->damage = sweep.damage;
    body->ladder = sweep.touched & HW_LADDER ? sweep.ladder : 0;
    body->touched = sweep.touched;
    return sweep.touched;
}

#else

HW_ASSERT(offsetof(hw_level, movers) == 8 && HW_FOLLOWS(hw_level, movers, mover_count));
HW_ASSERT(offsetof(hw_body, width) == 8 && offsetof(hw_body, vx) == 16 && offsetof(hw_body, touched) == 28);
HW_ASSERT(offsetof(hw_mover, x) == 0 && offsetof(hw_mover, dx) == 8 && offsetof(hw_mover, line) == 16);
HW_ASSERT(offsetof(hw_sweep, front) == 0);
HW_ASSERT(HW_FOLLOWS(hw_sweep, touched, damage) && HW_FOLLOWS(hw_sweep, damage, ladder));
HW_ASSERT_WORD(hw_grid_header, last_x, last_y);
HW_ASSERT(MOVER_MARGIN(1) - MOVER_MARGIN(0) == 2);

/* Go to label 2 if both ends of mover r8's line lie to one side of the area, along one axis. */
#define SKIP_IF_OUTSIDE(first, second, origin, low, high)   \
    "   ldrh    r2, [r8, %[" first "]]                  \n" \
    "   ldrh    r12, [r8, %[" second "]]                \n" \
    "   add     r2, " origin ", r2, lsl %[fraction]     \n" \
    "   add     r12, " origin ", r12, lsl %[fraction]   \n" \
    "   sub     " origin ", " high ", lr                \n" \
    "   cmp     r2, " origin "                          \n" \
    "   cmpgt   r12, " origin "                         \n" \
    "   bgt     2b                                      \n" \
    "   add     " origin ", " low ", lr                 \n" \
    "   cmp     r2, " origin "                          \n" \
    "   cmplt   r12, " origin "                         \n" \
    "   blt     2b                                      \n"

/* The C above. The stack holds hw_stride's last two arguments and the sweep. r10 is the level and r11 the body. */
HW_ASSEMBLY unsigned hw_move(HW_UNUSED const hw_level *level, HW_UNUSED hw_body *body, HW_UNUSED unsigned how)
{
    __asm__(
        ".syntax unified                            \n"
        "   push    {r3-r11, lr}                    \n"
        "   sub     sp, sp, %[size] & ~0x3fc        \n"
        "   sub     sp, sp, %[size] & 0x3fc         \n"
        "   mov     r10, r0                         \n"
        "   mov     r11, r1                         \n"
        "   mov     r3, r2                          \n"
        "   ldmia   r11, {r4-r9, r12, lr}           \n"
        "   add     r6, r4, r6                      \n"
        "   add     r7, r5, r7                      \n"
        "   rsb     r0, r4, #0                      \n"
        "   rsb     r1, r5, #0                      \n"
        "   stmia   sp, {r6, r7}                    \n"
        "   str     r0, [sp, %[left]]               \n"
        "   str     r1, [sp, %[up]]                 \n"
        "   and     r0, lr, %[floor] | %c[slope]    \n"
        "   str     r0, [sp, %[touched]]            \n"
        "   mov     r0, #0                          \n"
        "   str     r0, [sp, %[damage]]             \n"
        "   str     r0, [sp, %[ladder]]             \n"
        "   str     r0, [sp, %[has_movers]]         \n"
        "   push    {r8, r9}                        \n"
        "   cmp     r8, #0                          \n"
        "   rsblt   r8, r8, #0                      \n"
        "   cmp     r9, #0                          \n"
        "   rsblt   r9, r9, #0                      \n"
        "   add     r12, r12, r8                    \n"
        "   add     r12, r12, r9                    \n"
        "   ldr     r9, [r10, #12]                  \n"
        "   cmp     r9, #0                          \n"
        "   ble     3f                              \n"

        /* list_movers: r8 is the mover and r9 how many are left. The area is from (r4, r5) to (r6, r7). */
        "   ldr     r8, [r10, #8]                   \n"
        "   add     r12, r12, %[margin]             \n"
        "   sub     r4, r4, r12                     \n"
        "   sub     r5, r5, r12                     \n"
        "   add     r6, r6, r12                     \n"
        "   add     r7, r7, r12                     \n"
        "1: ldmia   r8, {r0, r1}                    \n"
        "   cmp     r0, r6                          \n"
        "   cmple   r1, r7                          \n"
        "   bgt     2f                              \n"
        "   ldr     r2, [r8, %[x1]]                 \n"
        "   ldr     r12, [r8, %[x2]]                \n"
        "   orr     r2, r2, r12                     \n"
        "   mov     r12, r2, lsl #16                \n"
        "   add     r12, r0, r12, lsr #16 - %c[fraction]\n"
        "   cmp     r12, r4                         \n"
        "   addge   r12, r1, r2, lsr #16 - %c[fraction]\n"
        "   cmpge   r12, r5                         \n"
        "   bge     5f                              \n"
        "2: add     r8, r8, %[mover_size]           \n"
        "   subs    r9, r9, #1                      \n"
        "   bgt     1b                              \n"

        "3: add     r4, sp, #8                      \n" /* from here on, r4 is the sweep and r7 `how` */
        "   ldr     r0, [r4, %[has_movers]]         \n"
        "   mov     r7, r3                          \n"
        "   cmp     r0, #0                          \n"
        "   bne     6f                              \n"
        "4: mov     r0, #0                          \n"
        "   str     r0, [r11, %[body_wall]]         \n"
        "   ldmia   sp, {r0, r1}                    \n"
        "   add     r0, r0, %[max_stride]           \n"
        "   add     r1, r1, %[max_stride]           \n"
        "   cmp     r0, %[max_stride] * 2           \n"
        "   cmpls   r1, %[max_stride] * 2           \n"
        "   bhi     7f                              \n"
        "   mov     r0, r4                          \n"
        "   mov     r1, r10                         \n"
        "   mov     r2, r11                         \n"
        "   mov     r3, r7                          \n"
        "   bl      hw_stride                       \n"
        "   cmp     r0, #0                          \n"
        "   beq     7f                              \n"

        /* (r2, r3) is the body's place. It is outside if r0, r1 or the room left to the level's end is negative. */
        "8: ldmia   r4, {r0-r3}                     \n"
        "   rsb     r2, r2, #0                      \n"
        "   rsb     r3, r3, #0                      \n"
        "   stmia   r11, {r2, r3}                   \n"
        "   ldr     r12, [r10, %[grid]]             \n"
        "   ldr     r12, [r12, %[last_x]]           \n"
        "   mov     lr, r12, lsr #16                \n"
        "   bic     r12, r12, lr, lsl #16           \n"
        "   rsb     r2, r2, r12, lsl %[fraction]    \n"
        "   rsb     r3, r3, lr, lsl %[fraction]     \n"
        "   orr     r0, r0, r1                      \n"
        "   orr     r0, r0, r2                      \n"
        "   orrs    r0, r0, r3                      \n"
        "   add     r4, r4, %[touched]              \n"
        "   ldmia   r4, {r0-r2}                     \n" /* touched, damage and ladder */
        "   orrmi   r0, r0, %[outside]              \n"
        "   ands    r3, r0, %[floor]                \n"
        "   streq   r3, [r11, %[body_floor]]        \n"
        "   tst     r0, %[on_ladder]                \n"
        "   moveq   r2, #0                          \n"
        "   str     r0, [r11, %[body_touched]]      \n"
        "   str     r1, [r11, %[body_damage]]       \n"
        "   str     r2, [r11, %[body_ladder]]       \n"
        "   add     sp, sp, #(%c[size] + 8) & ~0x3fc\n"
        "   add     sp, sp, #(%c[size] + 8) & 0x3fc \n"
        "   pop     {r3-r11, lr}                    \n"
        "   bx      lr                              \n"

        /* A closer look spares most calls to ROM. lr is the part of the margin that so slow a mover cannot use. */
        "5: ldr     r2, [r8, #8]                    \n"
        "   ldr     r12, [r8, #12]                  \n"
        "   cmp     r2, #0                          \n"
        "   rsblt   r2, r2, #0                      \n"
        "   cmp     r12, #0                         \n"
        "   addge   r2, r2, r12                     \n"
        "   sublt   r2, r2, r12                     \n"
        "   mov     lr, %[max_speed] * 2            \n"
        "   sub     lr, lr, r2, lsl #1              \n"
        SKIP_IF_OUTSIDE("x1", "x2", "r0", "r4", "r6")
        SKIP_IF_OUTSIDE("y1", "y2", "r1", "r5", "r7")
        "   push    {r3, r12}                       \n"
        "   add     r0, sp, #16                     \n"
        "   mov     r1, r10                         \n"
        "   mov     r2, r11                         \n"
        "   mov     r3, r8                          \n"
        "   bl      hw_meet_mover                   \n"
        "   pop     {r3, r12}                       \n"
        "   b       2b                              \n"

        "6: mov     r0, r4                          \n"
        "   mov     r1, r10                         \n"
        "   mov     r2, r11                         \n"
        "   mov     r3, r7                          \n"
        "   bl      hw_ride_movers                  \n"
        "   b       4b                              \n"
        "7: mov     r0, r4                          \n"
        "   mov     r1, r10                         \n"
        "   mov     r2, r11                         \n"
        "   mov     r3, r7                          \n"
        "   bl      hw_move_in_strides              \n"
        "   b       8b                              \n"
        :
        : [size] "i"((sizeof(hw_sweep) + 7) & ~7u), [left] "i"(LEFT * sizeof(hw_fixed)),
          [up] "i"(UP * sizeof(hw_fixed)),
          [touched] "i"(offsetof(hw_sweep, touched)), [damage] "i"(offsetof(hw_sweep, damage)),
          [ladder] "i"(offsetof(hw_sweep, ladder)), [has_movers] "i"(offsetof(hw_sweep, has_movers)),
          [body_touched] "i"(offsetof(hw_body, touched)), [body_floor] "i"(offsetof(hw_body, floor)),
          [body_wall] "i"(offsetof(hw_body, wall)), [body_ladder] "i"(offsetof(hw_body, ladder)),
          [body_damage] "i"(offsetof(hw_body, damage)), [grid] "i"(offsetof(hw_level, grid)),
          [last_x] "i"(offsetof(hw_grid_header, last_x)), [x1] "i"(offsetof(hw_mover, line.x1)),
          [y1] "i"(offsetof(hw_mover, line.y1)), [x2] "i"(offsetof(hw_mover, line.x2)),
          [y2] "i"(offsetof(hw_mover, line.y2)), [mover_size] "i"(sizeof(hw_mover)), [fraction] "i"(HW_FRACTION),
          [margin] "i"(2 * PIXEL + MAX_MOVER_MARGIN), [max_speed] "i"(MAX_MOVER_SPEED), [max_stride] "i"(MAX_STRIDE),
          [floor] "i"(HW_FLOOR), [slope] "i"(HW_SLOPE), [on_ladder] "i"(HW_LADDER), [outside] "i"(HW_OUTSIDE));
}

#endif

void hw_steer(hw_body *body, hw_fixed speed, int air_friction)
{
    const int friction = body->touched & HW_FLOOR ? body->friction : air_friction; /* in 256ths */
    const hw_fixed change = speed - body->vx;
    /* Rounded away from zero, so that any friction at all reaches the speed in the end. */
    const hw_fixed gain = (HW_ABS(change) * friction + 255) >> 8;

    body->vx += change < 0 ? -gain : gain;
}
