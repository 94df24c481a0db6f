/* Where LiteX puts a VexRiscv's ROM and RAM. The RAM starts as zeros, and no variable as more. */
SECTIONS {
  .text 0x00000000 : { *(.start) *(.text* .rodata* .srodata*) }
  .bss 0x10000000 (NOLOAD) : { *(.sbss* .bss*) }
  /DISCARD/ : { *(.data* .sdata*) }
}
