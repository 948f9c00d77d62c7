/* Copying and unpacking into VRAM, which takes no single bytes. It is ARM code in IWRAM, uses neither DMA nor the
 * BIOS, and may be interrupted anywhere. From ROM, a copy takes 1.6 cycles a byte.
 */
#include "hw_private.h"

#define PACKED_SIZE 0xffffff00u /* of the first word of compressed data */

/* LZ77: a byte of flags, highest first, then eight blocks. A block is a literal byte, or two bytes of a match. */
#define LZ77_IS_MATCH 0x80000000u /* once the flags are at the top of a word */
#define LZ77_FLAGS 0xff000000u
#define LZ77_LAST_FLAG 0x00800000u /* a marker that follows them up, and leaves the word after the eighth */
#define LZ77_LENGTH 0xf0u          /* of a match's first byte */
#define LZ77_DISTANCE_HIGH 0x0fu
#define LZ77_MIN_LENGTH 3

/* Run-length: a byte with a count, then that many literal bytes or one to repeat. */
#define RLE_IS_RUN 0x80u
#define RLE_COUNT 0x7fu
#define RLE_MIN_RUN 3

#ifdef HW_ASSEMBLY

/* The C below, with a copy of the loop for an even count of bytes so far and one for an odd count.
 * r0 is the next halfword, r3 the flags, and r4 the byte that waits while the count is odd. */
HW_ASSEMBLY static void unpack_lz77(HW_UNUSED uint8_t *to, HW_UNUSED const uint8_t *from, HW_UNUSED const uint8_t *end)
{
    __asm__(
        ".syntax unified                           \n"
        "   push    {r4, r5, lr}                   \n"
        "   mov     r3, %[marker]                  \n"
        "   b       2f                             \n"

        /* Literals. A shift puts a flag in the carry, or the marker, which leaves zero. */
        "0: movs    r3, r3, lsl #1                 \n" /* even */
        "   bcs     3f                             \n"
        "   ldrb    r4, [r1], #1                   \n"
        "1: movs    r3, r3, lsl #1                 \n" /* odd */
        "   bcs     4f                             \n"
        "   ldrb    lr, [r1], #1                   \n"
        "   orr     r4, r4, lr, lsl #8             \n"
        "   strh    r4, [r0], #2                   \n"
        "2: cmp     r0, r2                         \n"
        "   blo     0b                             \n"
        "9: pop     {r4, r5, lr}                   \n"
        "   bx      lr                             \n"

        /* A match, or new flags, at an odd count. r5 becomes the length left, and r12 the source. */
        "4: ldrb    r5, [r1], #1                   \n"
        "   moveq   r3, r5, lsl #24                \n"
        "   orreq   r3, r3, %[last_flag]           \n"
        "   beq     1b                             \n"
        "   ldrb    r12, [r1], #1                  \n"
        "   and     lr, r5, %[distance_high]       \n"
        "   orr     r12, r12, lr, lsl #8           \n"
        "   sub     r12, r0, r12                   \n"
        "   ldrb    lr, [r12], #1                  \n"
        "   orr     r4, r4, lr, lsl #8             \n"
        "   strh    r4, [r0], #2                   \n"
        "   mov     r5, r5, lsr %[length]          \n"
        "   add     r5, r5, %[min_length] - 1      \n"
        "   b       5f                             \n"

        /* The same at an even count. */
        "3: ldrb    r5, [r1], #1                   \n"
        "   moveq   r3, r5, lsl #24                \n"
        "   orreq   r3, r3, %[last_flag]           \n"
        "   beq     0b                             \n"
        "   ldrb    r12, [r1], #1                  \n"
        "   and     lr, r5, %[distance_high]       \n"
        "   orr     r12, r12, lr, lsl #8           \n"
        "   sub     r12, r0, r12                   \n"
        "   sub     r12, r12, #1                   \n"
        "   mov     r5, r5, lsr %[length]          \n"
        "   add     r5, r5, %[min_length]          \n"

        /* Copy it by halfwords, but not past the end. A byte left over waits. */
        "5: subs    lr, r2, r0                     \n"
        "   beq     9b                             \n"
        "   cmp     r5, lr                         \n"
        "   movhi   r5, lr                         \n"
        "   tst     r12, #1                        \n"
        "   bne     7f                             \n"
        "6: ldrh    r4, [r12], #2                  \n"
        "   subs    r5, r5, #2                     \n"
        "   strhpl  r4, [r0], #2                   \n"
        "   bgt     6b                             \n"
        "   beq     2b                             \n"
        "   and     r4, r4, #0xff                  \n"
        "   b       1b                             \n"
        "7: ldrb    r4, [r12], #1                  \n"
        "   subs    r5, r5, #2                     \n"
        "   bmi     1b                             \n"
        "   ldrb    lr, [r12], #1                  \n"
        "   orr     r4, r4, lr, lsl #8             \n"
        "   strh    r4, [r0], #2                   \n"
        "   bne     7b                             \n"
        "   b       2b                             \n"
        :
        : [marker] "i"(LZ77_LAST_FLAG << 8), [last_flag] "i"(LZ77_LAST_FLAG), [length] "i"(__builtin_ctz(LZ77_LENGTH)),
          [distance_high] "i"(LZ77_DISTANCE_HIGH), [min_length] "i"(LZ77_MIN_LENGTH));
}

/* The C below. r0 is the next byte, r3 the length left, and r4 the byte that waits while r0 is odd. */
HW_ASSEMBLY static void unpack_rle(HW_UNUSED uint8_t *to, HW_UNUSED const uint8_t *from, HW_UNUSED const uint8_t *end)
{
    __asm__(
        ".syntax unified                            \n"
        "   push    {r4, lr}                        \n"
        "0: subs    lr, r2, r0                      \n"
        "   popeq   {r4, lr}                        \n"
        "   bxeq    lr                              \n"
        "   ldrb    r12, [r1], #1                   \n"
        "   cmp     r12, %[is_run]                  \n"
        "   addlo   r3, r12, #1                     \n"
        "   subhs   r3, r12, %[is_run] - %c[min_run]\n"
        "   cmp     r3, lr                          \n"
        "   movhi   r3, lr                          \n"
        "   cmp     r12, %[is_run]                  \n"
        "   bhs     4f                              \n"

        /* Literals. At an odd count, the first completes a halfword. */
        "   tst     r0, #1                          \n"
        "   ldrbne  lr, [r1], #1                    \n"
        "   orrne   r4, r4, lr, lsl #8              \n"
        "   strhne  r4, [r0, #-1]                   \n"
        "   addne   r0, r0, #1                      \n"
        "   subne   r3, r3, #1                      \n"
        "   tst     r1, #1                          \n"
        "   bne     2f                              \n"
        "1: subs    r3, r3, #2                      \n"
        "   ldrhpl  r4, [r1], #2                    \n"
        "   strhpl  r4, [r0], #2                    \n"
        "   bgt     1b                              \n"
        "   b       3f                              \n"
        "2: subs    r3, r3, #2                      \n"
        "   ldrbpl  r4, [r1], #1                    \n"
        "   ldrbpl  lr, [r1], #1                    \n"
        "   orrpl   r4, r4, lr, lsl #8              \n"
        "   strhpl  r4, [r0], #2                    \n"
        "   bgt     2b                              \n"
        "3: tst     r3, #1                          \n"
        "   ldrbne  r4, [r1], #1                    \n"
        "   addne   r0, r0, #1                      \n"
        "   b       0b                              \n"

        /* A run. Its first halfword starts with the byte that waits, if one does. */
        "4: ldrb    r12, [r1], #1                   \n"
        "   tst     r0, #1                          \n"
        "   moveq   r4, r12                         \n"
        "   subne   r0, r0, #1                      \n"
        "   addne   r3, r3, #1                      \n"
        "5: orr     lr, r4, r12, lsl #8             \n"
        "   mov     r4, r12                         \n"
        "   subs    r3, r3, #2                      \n"
        "   strhpl  lr, [r0], #2                    \n"
        "   bgt     5b                              \n"
        "   addmi   r0, r0, #1                      \n"
        "   b       0b                              \n"
        :
        : [is_run] "i"(RLE_IS_RUN), [min_run] "i"(RLE_MIN_RUN));
}

#else

#define IS_ODD(pointer) ((uintptr_t)(pointer) & 1)

/* Bytes on their way out, which are stored in pairs. */
typedef struct {
    uint8_t *next;
    uint32_t waiting; /* the byte before `next`, if `next` is odd */
} byte_writer;

HW_INLINE void store_pair(uint8_t *to, uint32_t pair)
{
    *(volatile hw_half *)(void *)to = (uint16_t)pair;
}

/* Write `length` bytes, at least one. `from` may be in the output, two or more bytes back. */
HW_INLINE void write_bytes(byte_writer *writer, const uint8_t *from, int length)
{
    uint8_t *to = writer->next;

    writer->next += length;
    if (IS_ODD(to)) {
        store_pair(to - 1, writer->waiting | (uint32_t)*from++ << 8);
        to++;
        length--;
    }
    if (IS_ODD(from)) {
        while ((length -= 2) >= 0) {
            store_pair(to, from[0] | (uint32_t)from[1] << 8);
            from += 2;
            to += 2;
        }
    } else {
        while ((length -= 2) >= 0) {
            store_pair(to, *(const hw_half *)(const void *)from);
            from += 2;
            to += 2;
        }
    }
    if (length & 1)
        writer->waiting = *from;
}

/* Write a byte `length` times, at least once. */
HW_INLINE void write_run(byte_writer *writer, uint32_t byte, int length)
{
    uint8_t *to = writer->next;

    writer->next += length;
    if (IS_ODD(to)) {
        store_pair(to - 1, writer->waiting | byte << 8);
        to++;
        length--;
    }
    while ((length -= 2) >= 0) {
        store_pair(to, byte | byte << 8);
        to += 2;
    }
    writer->waiting = byte;
}

HW_INLINE void write_byte(byte_writer *writer, uint32_t byte)
{
    if (IS_ODD(writer->next))
        store_pair(writer->next - 1, writer->waiting | byte << 8);
    writer->waiting = byte;
    writer->next++;
}

HW_INLINE void unpack_lz77(uint8_t *to, const uint8_t *from, const uint8_t *end)
{
    byte_writer writer = {to, 0};

    while (writer.next != end) {
        uint32_t flags = HW_PUT(LZ77_FLAGS, *from++) | LZ77_LAST_FLAG;

        do {
            const uint32_t first = *from++;

            if (flags & LZ77_IS_MATCH) {
                const int length = HW_GET(LZ77_LENGTH, first) + LZ77_MIN_LENGTH;
                const uint32_t distance = ((first & LZ77_DISTANCE_HIGH) << 8 | *from++) + 1;

                write_bytes(&writer, writer.next - distance, HW_MIN(length, (int)(end - writer.next)));
            } else {
                write_byte(&writer, first);
            }
            flags <<= 1;
        } while (flags << 1 && writer.next != end);
    }
}

HW_INLINE void unpack_rle(uint8_t *to, const uint8_t *from, const uint8_t *end)
{
    byte_writer writer = {to, 0};

    while (writer.next != end) {
        const uint32_t first = *from++;
        const int count = HW_GET(RLE_COUNT, first);
        const int room = (int)(end - writer.next);

        if (first & RLE_IS_RUN) {
            write_run(&writer, *from++, HW_MIN(count + RLE_MIN_RUN, room));
        } else {
            write_bytes(&writer, from, HW_MIN(count + 1, room));
            from += count + 1;
        }
    }
}

#endif

HW_IWRAM void hw_unpack(volatile void *to, const void *from);

HW_IWRAM HW_USED void hw_unpack(volatile void *to, const void *from)
{
    const hw_word *header = (const hw_word *)from;
    const uint8_t *data = (const uint8_t *)(header + 1);
    uint8_t *start = (uint8_t *)(uintptr_t)to;
    const uint8_t *end = start + (HW_GET(PACKED_SIZE, *header) & ~1); /* whole halfwords */

    if ((*header & HW_PACKED_TYPE) == HW_LZ77)
        unpack_lz77(start, data, end);
    else
        unpack_rle(start, data, end);
}

#ifdef HW_ASSEMBLY

/* ROM is quickest when read in order, so this moves eight words with each pair of instructions. */
HW_ASSEMBLY void hw_load(HW_UNUSED volatile void *to, HW_UNUSED const void *from, HW_UNUSED uint32_t bytes,
                         HW_UNUSED int packed)
{
    __asm__(
        ".syntax unified                \n"
        "   cmp     r3, #0              \n"
        "   bne     hw_unpack           \n"
        "   push    {r4-r9}             \n"
        "   subs    r2, r2, #64         \n"
        "   blo     2f                  \n"
        "1: ldmia   r1!, {r3-r9, r12}   \n"
        "   stmia   r0!, {r3-r9, r12}   \n"
        "   ldmia   r1!, {r3-r9, r12}   \n"
        "   stmia   r0!, {r3-r9, r12}   \n"
        "   subs    r2, r2, #64         \n"
        "   bhs     1b                  \n"

        /* The low bits of r2 still say what is left. Each shift puts two of them in the carry and the sign. */
        "2: movs    r2, r2, lsl #27     \n"
        "   ldmiacs r1!, {r3-r9, r12}   \n" /* 32 bytes */
        "   stmiacs r0!, {r3-r9, r12}   \n"
        "   ldmiami r1!, {r3-r6}        \n" /* 16 */
        "   stmiami r0!, {r3-r6}        \n"
        "   pop     {r4-r9}             \n"
        "   bxeq    lr                  \n"
        "   movs    r2, r2, lsl #2      \n"
        "   ldmiacs r1!, {r3, r12}      \n" /* 8 */
        "   stmiacs r0!, {r3, r12}      \n"
        "   ldrmi   r3, [r1], #4        \n" /* 4 */
        "   strmi   r3, [r0], #4        \n"
        "   movs    r2, r2, lsl #2      \n"
        "   ldrhcs  r3, [r1]            \n" /* 2 */
        "   strhcs  r3, [r0]            \n"
        "   bx      lr                  \n");
}

#else

HW_IWRAM void hw_load(volatile void *to, const void *from, uint32_t bytes, int packed)
{
    volatile hw_word *out = (volatile hw_word *)to;
    const hw_word *in = (const hw_word *)from;

    if (packed) {
        hw_unpack(to, from);
        return;
    }
    for (; bytes >= 4; bytes -= 4)
        *out++ = *in++;
    if (bytes >= 2)
        *(volatile hw_half *)out = *(const hw_half *)in;
}

#endif
