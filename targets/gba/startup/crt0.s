@ Start-up for a bare ROM: the cartridge header, the stack, initialised data, then main.

    .section .header, "ax"
    .arm
    .global _start
_start:
    b       reset
    .space  156                 @ Nintendo's logo, which hardware wants and gbafix adds
    .ascii  "HALFWORD\0\0\0\0"  @ title
    .ascii  "CHWE", "00"        @ game code and maker
    .byte   0x96
    .space  10
    .byte   0x73                @ the checksum of the bytes from the title on
    .space  2

reset:
    ldr     r0, =0x04000204     @ WAITCNT: 3 and 1 wait states, with prefetch
    ldr     r1, =0x4317
    strh    r1, [r0]
    ldr     sp, =0x03007f00

    ldr     r0, =__iwram_image
    ldr     r1, =__iwram_start
    ldr     r2, =__iwram_end
1:  cmp     r1, r2
    ldrlo   r3, [r0], #4
    strlo   r3, [r1], #4
    blo     1b

    ldr     r2, =__bss_end
    mov     r3, #0
2:  cmp     r1, r2
    strlo   r3, [r1], #4
    blo     2b

    ldr     r0, =main
    mov     lr, pc
    bx      r0
3:  b       3b
