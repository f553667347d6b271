find_library(Z80EX_DASM_LIBRARY z80ex_dasm REQUIRED)
find_library(MGBA_LIBRARY mgba REQUIRED)
pulo_tests(asm pulo_asm ${Z80EX_DASM_LIBRARY} ${MGBA_LIBRARY})
