/* A cartridge, with hot code and all variables in IWRAM. */
ENTRY(_start)

MEMORY
{
    rom   : ORIGIN = 0x08000000, LENGTH = 32M
    iwram : ORIGIN = 0x03000000, LENGTH = 28K /* the rest is stack */
    ewram : ORIGIN = 0x02000000, LENGTH = 256K
}

SECTIONS
{
    .text : { KEEP(*(.header)) *(.text .text.*) *(.rodata .rodata.*) . = ALIGN(4); } > rom

    .iwram : ALIGN(4) { __iwram_start = .; *(.iwram .iwram.*) *(.data .data.*) . = ALIGN(4); } > iwram AT > rom
    __iwram_end = ADDR(.iwram) + SIZEOF(.iwram);
    __iwram_image = LOADADDR(.iwram);
    __rom_end = LOADADDR(.iwram) + SIZEOF(.iwram);

    .bss (NOLOAD) : ALIGN(4) { *(.bss .bss.* COMMON) . = ALIGN(4); __bss_end = .; } > iwram

    /* Large buffers. Start-up does not clear them. */
    .sbss (NOLOAD) : ALIGN(4) { *(.sbss .sbss.*) } > ewram

    /DISCARD/ : { *(.ARM.exidx*) }
}
